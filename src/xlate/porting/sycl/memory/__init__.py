"""Shared, device, constant and managed variables."""
