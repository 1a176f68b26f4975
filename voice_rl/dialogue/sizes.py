"""Sizes that are shared, in a module that is quick to import."""

EMBEDDING = 48  # dimensions of the space in which sound is grounded in pictures
MOST_CLUSTERS = 96  # of pictures
LONGEST_FILE_S = 60  # of a recording that holds one phrase
