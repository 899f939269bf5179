// The complex functions whose HIP namesakes square their operands, and so have half of CUDA's range of exponents.
#ifndef XLATE_HIP_COMPLEX_H
#define XLATE_HIP_COMPLEX_H

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <hip/hip_complex.h>

#include "../common/complex_range.h"

#define XLATE_COMPLEX_FUNCTION static __host__ __device__ __inline__ __attribute__((unused))
XLATE_SCALED_COMPLEX(XLATE_COMPLEX_FUNCTION, hipFloatComplex, float, f, xlate_cuCabsf, xlate_cuCdivf)
XLATE_SCALED_COMPLEX(XLATE_COMPLEX_FUNCTION, hipDoubleComplex, double, , xlate_cuCabs, xlate_cuCdiv)
#endif

#endif  // XLATE_HIP_COMPLEX_H
