"""Sound: microphones, files, synthetic voices, the spectrum, noise and rooms."""
