"""A robot learns what spoken words mean from reward alone."""

__version__ = "0.2.0"
