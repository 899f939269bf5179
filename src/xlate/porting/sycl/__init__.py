"""The passes that make SYCL of CUDA."""
