"""Which values may differ between the threads of a block."""
