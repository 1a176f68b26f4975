"""The arena, the guide, and scoring. Only these know words and their meanings."""
