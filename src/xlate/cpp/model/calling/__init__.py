"""What code calls, in writing or not."""
