// Barriers that count. AMD's add up a wavefront in a tree, which loses votes once some of its threads have returned.
#ifndef XLATE_HIP_VOTES_H
#define XLATE_HIP_VOTES_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

#ifdef __NVCC__
XLATE_DEVICE int xlate_syncthreads_count(int predicate) { return __syncthreads_count(predicate); }
XLATE_DEVICE int xlate_syncthreads_or(int predicate) { return __syncthreads_or(predicate); }
XLATE_DEVICE int xlate_syncthreads_and(int predicate) { return __syncthreads_and(predicate); }
#else
XLATE_DEVICE int xlate_syncthreads_count(int predicate) {
  __shared__ int total;
  __syncthreads();  // until all have read the last count
  total = 0;
  __syncthreads();
  const unsigned long long votes = __ballot(predicate);
  if (votes && int(__lane_id()) == __builtin_ctzll(votes)) atomicAdd(&total, __builtin_popcountll(votes));
  __syncthreads();
  return total;
}
XLATE_DEVICE int xlate_syncthreads_or(int predicate) { return xlate_syncthreads_count(predicate) != 0; }
XLATE_DEVICE int xlate_syncthreads_and(int predicate) { return xlate_syncthreads_count(!predicate) == 0; }
#endif
#endif

#endif  // XLATE_HIP_VOTES_H
