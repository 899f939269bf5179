"""Read CUDA sources and Makefiles."""
