"""What one file declares, read as far as it is asked for."""
