// Atomics under names of their own, for programs that add overloads which HIP has too, or use 16-bit floats.
#ifndef XLATE_HIP_ATOMICS_H
#define XLATE_HIP_ATOMICS_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

// These are templates so that the overloads of the program win.
#define XLATE_ATOMIC(name)                                                           \
  template <class T, xlate::require<std::is_arithmetic<T>::value> = 0>               \
  XLATE_DEVICE T xlate_##name(T *address, typename xlate::identity<T>::type value) { \
    return name(address, value);                                                     \
  }
XLATE_ATOMIC(atomicAdd)
XLATE_ATOMIC(atomicSub)
XLATE_ATOMIC(atomicExch)
XLATE_ATOMIC(atomicMin)
XLATE_ATOMIC(atomicMax)
XLATE_ATOMIC(atomicAnd)
XLATE_ATOMIC(atomicOr)
XLATE_ATOMIC(atomicXor)

template <class T, xlate::require<std::is_arithmetic<T>::value> = 0>
XLATE_DEVICE T xlate_atomicCAS(T *address, typename xlate::identity<T>::type expected,
                               typename xlate::identity<T>::type value) {
  return atomicCAS(address, expected, value);
}

// Half and bfloat16, alone or in pairs.
template <class T, xlate::require<std::is_class<T>::value && (sizeof(T) == 2 || sizeof(T) == 4)> = 0>
XLATE_DEVICE T xlate_atomicAdd(T *address, typename xlate::identity<T>::type value) {
#ifdef __NVCC__
  return atomicAdd(address, value);
#else
  const uintptr_t place = reinterpret_cast<uintptr_t>(address);
  unsigned *word = reinterpret_cast<unsigned *>(place & ~uintptr_t(3));
  const unsigned shift = 8 * (place & 3), field = ~0u >> (32 - 8 * sizeof(T)) << shift;
  for (unsigned seen = *word;;) {
    const T old = xlate::bits_as<T>(seen >> shift);
    const unsigned found = atomicCAS(word, seen, (seen & ~field) | xlate::bits_as<unsigned>(T(old + value)) << shift);
    if (found == seen) return old;
    seen = found;
  }
#endif
}
#endif

#endif  // XLATE_HIP_ATOMICS_H
