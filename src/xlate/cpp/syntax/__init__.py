"""The constructs of one file, read from its tokens."""
