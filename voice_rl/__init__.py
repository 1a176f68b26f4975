"""A robot learns what spoken words mean from reward alone."""

from voice_rl.offline import switch_off_telemetry

__version__ = "0.2.0"

switch_off_telemetry()
