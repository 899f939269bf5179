// Addresses in shared memory as numbers.
#ifndef XLATE_HIP_ADDRESS_SPACES_H
#define XLATE_HIP_ADDRESS_SPACES_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

extern __shared__ char xlate_shared_anchor[];
#define XLATE_SHARED_ANCHOR xlate_shared_anchor
#include "../common/cuda_dialect.h"
#include "../common/address_spaces.h"
#endif

#endif  // XLATE_HIP_ADDRESS_SPACES_H
