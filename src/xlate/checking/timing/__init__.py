"""Timed runs: their figures, and the ratios between original and port."""
