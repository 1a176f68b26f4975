"""Learning from sound, pictures and reward. `interface.py` states all that it gets of a world."""
