"""Egoshi and Shibata's robot, talked to its goal: their learner and ours on one task."""
