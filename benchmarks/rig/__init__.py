"""A virtual sound card, stand-in robots and running graphs, for the tests and benchmarks."""
