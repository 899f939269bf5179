"""Find, describe and install compilers."""
