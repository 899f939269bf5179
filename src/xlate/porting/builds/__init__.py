"""CMake and autoconf files from nvcc to another compiler."""
