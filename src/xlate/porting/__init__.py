"""Translate a whole tree: sources, build files and what they refer to."""
