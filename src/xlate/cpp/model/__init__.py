"""The model of a program: what it declares, and what its names, expressions and calls mean. See `program`."""
