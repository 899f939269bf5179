// Cooperative groups.
#ifndef XLATE_SYCL_GROUPS_H
#define XLATE_SYCL_GROUPS_H

#include "atomics.h"
#include "barriers.h"
#include "local_memory.h"
#include "warp.h"

namespace xlate::detail {

// The work-groups that have arrived, and the number of rounds.
inline vendor::device_global<unsigned[2]> grid_meeting;

// Each work-group's first work-item waits for all others. launch_cooperative_kernel sees to it that they are running.
XLATE_DEVICE void grid_barrier() {
  using counter = sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::device>;
  fence_device(), barrier();
  if (work_group().leader()) {
    const counter arrived(grid_meeting[0]), rounds(grid_meeting[1]);
    const unsigned before = rounds.load();
    if (++arrived == vendor::item().get_group_range().size()) arrived.store(0), ++rounds;
    while (rounds.load() == before) continue;
  }
  barrier(), fence_device();
}

}  // namespace xlate::detail

#ifndef XLATE_NATIVE_WORK_GROUPS
#define XLATE_TILES_WAIT_FOR_BLOCK
#endif
#define XLATE_GROUPS xlate::groups
#define XLATE_GRID_SYNC() ::xlate::detail::grid_barrier()
#include "../common/group_algorithms.h"

#endif  // XLATE_SYCL_GROUPS_H
