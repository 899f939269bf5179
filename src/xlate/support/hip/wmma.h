// Warp matrix functions for warps of 32 lanes. rocWMMA's need whole wavefronts.
#ifndef XLATE_HIP_WMMA_H
#define XLATE_HIP_WMMA_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#ifdef __HIP_PLATFORM_NVIDIA__
#include <mma.h>

namespace nvcuda {}
namespace xlate_nvcuda {
using namespace ::nvcuda;
}
#else
#define XLATE_NVCUDA xlate_nvcuda
#include "formats.h"
#include "warp.h"
#include "../common/wmma.h"
#endif
#endif

#endif  // XLATE_HIP_WMMA_H
