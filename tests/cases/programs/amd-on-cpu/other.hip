#include <hip/hip_runtime.h>

__device__ int in_other_file = 7;
__device__ int count_active() { return __popcll(__ballot(1)); }
