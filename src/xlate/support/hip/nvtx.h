// The parts of NVTX that rocTX lacks.
#ifndef XLATE_HIP_NVTX_H
#define XLATE_HIP_NVTX_H

#include <roctracer/roctx.h>

#ifndef __HIP_PLATFORM_NVIDIA__
#define XLATE_MARK roctxMarkA
#define XLATE_PUSH roctxRangePushA
#define XLATE_POP roctxRangePop
#define XLATE_START roctxRangeStartA
#define XLATE_STOP roctxRangeStop
#include "../common/nvtx.h"
#endif

#endif  // XLATE_HIP_NVTX_H
