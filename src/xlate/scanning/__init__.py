"""What will fail to port, and why, with no compiler."""
