"""The overheads of each toolchain's runtime, from one CUDA program that xlate ports."""
