// What PTX's instructions on matrices call.
#ifndef XLATE_SYCL_PTX_MATRICES_H
#define XLATE_SYCL_PTX_MATRICES_H

#include "ptx.h"

#include "../common/ptx_matrices.h"

#endif  // XLATE_SYCL_PTX_MATRICES_H
