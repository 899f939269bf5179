// Conversions between pointers and the 32-bit addresses of shared memory that PTX takes. Off NVIDIA such an address is
// a pointer's low half. The includer defines XLATE_SHARED_ANCHOR, a pointer to some of the block's shared memory.
#ifndef XLATE_COMMON_ADDRESS_SPACES_H
#define XLATE_COMMON_ADDRESS_SPACES_H

#include <cstddef>

#include "base.h"

XLATE_BEGIN_INTRINSICS

XLATE_DEVICE size_t XLATE_NAME(cvta_generic_to_shared)(const void *pointer) {
#ifdef XLATE_NVIDIA_ARCH
  size_t address;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(pointer));
  return address;
#else
  return uint32_t(reinterpret_cast<uintptr_t>(pointer));
#endif
}

XLATE_DEVICE void *XLATE_NAME(cvta_shared_to_generic)(size_t address) {
#ifdef XLATE_NVIDIA_ARCH
  void *pointer;
  asm("cvta.shared.u64 %0, %1;" : "=l"(pointer) : "l"(address));
  return pointer;
#else
  const uintptr_t anchor = reinterpret_cast<uintptr_t>(XLATE_SHARED_ANCHOR);
  return reinterpret_cast<void *>(anchor + int32_t(address - anchor));
#endif
}

XLATE_DEVICE size_t XLATE_NAME(cvta_generic_to_global)(const void *pointer) {
  return reinterpret_cast<size_t>(pointer);
}
XLATE_DEVICE void *XLATE_NAME(cvta_global_to_generic)(size_t address) { return reinterpret_cast<void *>(address); }

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_ADDRESS_SPACES_H
