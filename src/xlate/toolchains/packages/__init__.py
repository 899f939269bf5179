"""Unpack Debian's, conda-forge's and Python's packages into a private prefix, without root."""
