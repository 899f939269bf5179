"""The version of xlate."""

__version__ = "0.1.0"
