"""One tree that builds as CUDA and as HIP. Macros do the renaming, and what else differs stands in both forms."""

SWITCH = "XLATE_HIP"
"""The macro, and the variable of make and CMake, that chooses HIP."""
HEADER = "gpu.h"
