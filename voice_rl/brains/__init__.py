"""The brain's file, and saving one so that nothing is lost."""
