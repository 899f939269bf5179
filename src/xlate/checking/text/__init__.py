"""Read and compare programs' printed output."""
