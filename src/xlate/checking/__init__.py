"""Run an original and its port, compare them, and decide the verdict."""
