#pragma once
#include <cuda_runtime_api.h>

cudaError_t sum_windows(const int *in, int *out, int count);
