"""Readers of the catalogue under `rules/`: CUDA's names and its libraries."""
