"""Steering by voice, without ROS: the arena, the listener, teaching and drive limits."""
