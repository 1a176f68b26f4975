"""Actions, drive limits, and when to stand still."""
