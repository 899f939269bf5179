// Helpers for PTX's instructions on matrices.
#ifndef XLATE_HIP_PTX_MATRICES_H
#define XLATE_HIP_PTX_MATRICES_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include "ptx.h"

#include "../common/ptx_matrices.h"
#endif

#endif  // XLATE_HIP_PTX_MATRICES_H
