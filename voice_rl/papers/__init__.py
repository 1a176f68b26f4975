"""The two published methods, beside ours, with their figures and tables."""
