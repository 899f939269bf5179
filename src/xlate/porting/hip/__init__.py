"""The passes that turn one CUDA source file into HIP."""
