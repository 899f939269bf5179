// What the adapters of cuBLAS, cuBLASLt and cuSOLVER share.
#ifndef XLATE_EMU_STAND_INS_BLAS_H
#define XLATE_EMU_STAND_INS_BLAS_H

#ifdef XLATE_FOR_HIP
#include <hipblas/hipblas.h>
#else
#include <cublas_v2.h>
#endif

#include "fortran.h"

namespace xlate::emu::stand_ins {

using BlasStatus = CU(blasStatus_t);
using Operation = CU(blasOperation_t);

// An argument as BLAS takes it.
template <class T>
T for_blas(T same) {
  return same;
}
inline char for_blas(Operation op) { return op == CU_(BLAS_OP_N) ? 'N' : op == CU_(BLAS_OP_T) ? 'T' : 'C'; }
inline char for_blas(CU(blasFillMode_t) half) { return half == CU_(BLAS_FILL_MODE_LOWER) ? 'L' : 'U'; }
inline char for_blas(CU(blasSideMode_t) side) { return side == CU_(BLAS_SIDE_LEFT) ? 'L' : 'R'; }
inline char for_blas(CU(blasDiagType_t) diagonal) { return diagonal == CU_(BLAS_DIAG_UNIT) ? 'U' : 'N'; }

}  // namespace xlate::emu::stand_ins

#endif  // XLATE_EMU_STAND_INS_BLAS_H
