// PTX's carry flag, for a program that passes it between functions. A work-item has no storage that outlives a call,
// so each has a byte of local memory. Once the calls are inlined, a chain reads the flag from a register.
#ifndef XLATE_SYCL_CARRY_H
#define XLATE_SYCL_CARRY_H

#include "indices.h"
#include "local_memory.h"

namespace xlate {
namespace ptx {

// Not XLATE_DEVICE: for AMD GPUs, each copy that is inlined by force would get memory of its own.
inline bool &carry() { return XLATE_LOCAL(bool[1024])[work_group().get_local_linear_id()]; }

}  // namespace ptx
}  // namespace xlate

#endif  // XLATE_SYCL_CARRY_H
