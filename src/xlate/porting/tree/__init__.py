"""Translate a whole tree: which files a port holds, where each goes, and how it is written."""
