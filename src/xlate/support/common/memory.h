// Loads and stores with a cache hint. The hint changes speed alone, so other GPUs get a plain access.
#ifndef XLATE_COMMON_MEMORY_H
#define XLATE_COMMON_MEMORY_H

#include "base.h"

namespace xlate {

template <class T>
XLATE_DEVICE T load_fresh(const T *from) {
  typedef typename std::conditional<alignof(T) % 4 == 0, uint32_t, uint8_t>::type Plain;
  typedef Plain __attribute__((may_alias)) Word;
  struct {
    Plain words[sizeof(T) / sizeof(Plain)];
  } copy;
  for (unsigned i = 0; i < sizeof(T) / sizeof(Plain); ++i)
    copy.words[i] = reinterpret_cast<const volatile Word *>(from)[i];
  return bits_as<T>(copy);
}

// From memory that the kernel does not write. NVIDIA's assembler may move such a load ahead of stores.
template <class T>
XLATE_DEVICE T load_unchanging(const T *from) {
#if defined(XLATE_NVIDIA_ARCH) && !defined(XLATE_NVCC)
  typedef int Four __attribute__((ext_vector_type(4)));
  if constexpr (sizeof(T) == alignof(T) && std::is_trivially_default_constructible_v<T>) {
    if constexpr (sizeof(T) == 1) return bits_as<T>(__nvvm_ldg_c(reinterpret_cast<const char *>(from)));
    if constexpr (sizeof(T) == 2) return bits_as<T>(__nvvm_ldg_s(reinterpret_cast<const short *>(from)));
    if constexpr (sizeof(T) == 4) return bits_as<T>(__nvvm_ldg_i(reinterpret_cast<const int *>(from)));
    if constexpr (sizeof(T) == 8) return bits_as<T>(__nvvm_ldg_ll(reinterpret_cast<const long long *>(from)));
    if constexpr (sizeof(T) == 16) return bits_as<T>(__nvvm_ldg_i4(reinterpret_cast<const Four *>(from)));
  }
#endif
  return *from;
}

}  // namespace xlate

#ifdef XLATE_NVCC
#define XLATE_HINTED(native, portable) native
#else
#define XLATE_HINTED(native, portable) portable
#endif
#define XLATE_LOAD(name, portable)                 \
  template <class T>                               \
  XLATE_DEVICE T XLATE_NAME(name)(const T *from) { \
    return XLATE_HINTED(__##name(from), portable); \
  }
#define XLATE_STORE(name)                                                               \
  template <class T>                                                                    \
  XLATE_DEVICE void XLATE_NAME(name)(T * to, typename xlate::identity<T>::type value) { \
    XLATE_HINTED(__##name(to, value), *to = value);                                     \
  }

XLATE_BEGIN_INTRINSICS

XLATE_LOAD(ldg, xlate::load_unchanging(from))
XLATE_LOAD(ldca, *from)
XLATE_LOAD(ldcs, *from)
XLATE_LOAD(ldlu, *from)
// Programs use these two to see what other blocks wrote, so they must not be served from a stale cache.
XLATE_LOAD(ldcg, xlate::load_fresh(from))
XLATE_LOAD(ldcv, xlate::load_fresh(from))
XLATE_STORE(stwb)
XLATE_STORE(stcg)
XLATE_STORE(stcs)
XLATE_STORE(stwt)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_MEMORY_H
