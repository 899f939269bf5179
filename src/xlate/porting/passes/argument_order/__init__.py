"""Keep the order in which host code evaluates arguments: nvcc's g++ starts with the last, and clang with the first."""
