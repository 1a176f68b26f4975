"""Stands in for turtlesim, which cannot be installed without ROS."""
