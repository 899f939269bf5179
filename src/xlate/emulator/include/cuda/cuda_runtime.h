// The emulator's CUDA runtime.
#ifndef XLATE_EMU_CUDA_CUDA_RUNTIME_H
#define XLATE_EMU_CUDA_CUDA_RUNTIME_H

#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#ifdef __cplusplus
// A program may include this inside `extern "C"`.
extern "C++" {
#define XLATE_NAME(name) __##name
#include "../api_graphs.h"
#include "../api_textures.h"
#include "../api_library_types.h"

#ifdef XLATE_EMU_LOWERING
#include "../atomics.h"
#include "../intrinsics.h"
#include "../lowering.h"
#include "../warp.h"

#include "../../../support/common/integer.h"
#include "../../../support/common/memory.h"
#include "../../../support/common/minmax.h"
#include "../../../support/common/rounded_math.h"
#include "../../../support/common/simd.h"
#include "../../../support/common/warp_native.h"

// CUDA declares these as functions, which win over std::min and a program's own templates.
#define XLATE_MIN_MAX(T)                              \
  inline T(min)(T a, T b) { return min<T, T>(a, b); } \
  inline T(max)(T a, T b) { return max<T, T>(a, b); }
XLATE_MIN_MAX(int)
XLATE_MIN_MAX(unsigned)
XLATE_MIN_MAX(long)
XLATE_MIN_MAX(unsigned long)
XLATE_MIN_MAX(long long)
XLATE_MIN_MAX(unsigned long long)
XLATE_MIN_MAX(float)
XLATE_MIN_MAX(double)

#define __tanhf(x) ::tanhf(x)
inline void __trap() { xlate::emu::kill_thread(xlate::emu::launch_failure); }
inline void __nanosleep(unsigned) { xlate::emu::yield(); }

// For lowered inline PTX.
#define XLATE_SHARED_ANCHOR xlate::emu::dynamic_shared_memory()
#include "../../../support/common/address_spaces.h"
#include "../../../support/common/ptx_matrices.h"
static thread_local bool xlate_carry __attribute__((unused));
inline void xlate_trap() { __trap(); }
inline void xlate_nanosleep(unsigned time) { __nanosleep(time); }
#endif
}
#else
#include <xlate_cuda_for_c.h>

#include "../qualifiers.h"
#endif

#endif  // XLATE_EMU_CUDA_CUDA_RUNTIME_H
