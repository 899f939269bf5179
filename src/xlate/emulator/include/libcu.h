// The emulator's libcu++. `cuda::std` is the host's library.
#ifndef XLATE_EMU_LIBCU_H
#define XLATE_EMU_LIBCU_H

#include "cuda/cuda_runtime.h"

#define XLATE_LIBCU cuda
#include "../../support/common/cuda_atomics.h"
#include "../../support/common/atomic_objects.h"
#include "../../support/common/cuda_utilities.h"
#ifdef XLATE_EMU_LOWERING
#include "../../support/common/barrier_objects.h"
#endif

namespace cuda {
namespace std {
using namespace ::std;
using cuda::atomic;
using cuda::atomic_ref;
}  // namespace std
}  // namespace cuda

#endif  // XLATE_EMU_LIBCU_H
