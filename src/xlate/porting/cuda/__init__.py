"""Old CUDA to CUDA that current compilers accept."""
