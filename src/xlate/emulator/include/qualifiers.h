// The qualifiers of CUDA and HIP. While XLATE_EMU_LOWERING is defined, they leave marks for the lowering to find.
#ifndef XLATE_EMU_QUALIFIERS_H
#define XLATE_EMU_QUALIFIERS_H

#ifdef XLATE_EMU_LOWERING
#define __global__ __xlate_global__
#define __device__ __xlate_device__
#define __host__ __xlate_host__
#define __shared__ __xlate_shared__
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#endif
#if defined(XLATE_EMU_LOWERING) && defined(XLATE_EMU_CHECK)
#define __constant__ __xlate_constant__
#define __managed__ __xlate_managed__
#else
#define __constant__
#define __managed__
#endif
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#endif  // XLATE_EMU_QUALIFIERS_H
