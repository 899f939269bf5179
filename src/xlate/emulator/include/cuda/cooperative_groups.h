// The emulator's cooperative groups for CUDA.
#ifndef XLATE_EMU_CUDA_COOPERATIVE_GROUPS_H
#define XLATE_EMU_CUDA_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#define XLATE_GROUPS cooperative_groups
#define XLATE_GRID_SYNC() xlate::emu::grid_barrier()
#include "../../../support/common/group_algorithms.h"

#endif  // XLATE_EMU_CUDA_COOPERATIVE_GROUPS_H
