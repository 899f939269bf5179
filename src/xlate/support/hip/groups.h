// Cooperative groups. HIP's own have 64-lane masks, and no reduce, scan or partitions of tiles.
#ifndef XLATE_HIP_GROUPS_H
#define XLATE_HIP_GROUPS_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

// For amdgcnspirv HIP's header wants to be told a wavefront size. Only its grid barrier is used, which has no need of
// it.
#if defined(__HIP_PLATFORM_AMD__) && !defined(__AMDGCN_WAVEFRONT_SIZE)
#define __AMDGCN_WAVEFRONT_SIZE 64
#include <hip/hip_cooperative_groups.h>
#undef __AMDGCN_WAVEFRONT_SIZE
#else
#include <hip/hip_cooperative_groups.h>
#endif

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace xlate_cooperative_groups {
using namespace ::cooperative_groups;
}
#else
#define XLATE_GROUPS xlate_cooperative_groups
#define XLATE_GRID_SYNC() ::cooperative_groups::this_grid().sync()
#include "warp.h"
#include "../common/cuda_dialect.h"
#include "../common/group_algorithms.h"
#endif
#endif

#endif  // XLATE_HIP_GROUPS_H
