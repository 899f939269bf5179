"""Build and run an original and its port, or take the original from a recording."""
