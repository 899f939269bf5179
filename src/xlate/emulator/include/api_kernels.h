// The calls that take a kernel.
#ifndef XLATE_EMU_API_KERNELS_H
#define XLATE_EMU_API_KERNELS_H

#include "api_device.h"

namespace xlate {
namespace emu {

struct Function {
  Function(const void *function) : address(function) {}
  template <class... Parameters>
  Function(void (*function)(Parameters...)) : address(reinterpret_cast<const void *>(function)) {}
  const void *address;
};

}  // namespace emu
}  // namespace xlate

// HIP's want a `const void *`, so a port has to cast.
#define XLATE_FUNCTION XL_OR(xlate::emu::Function, const void *)

enum XL_(FuncAttribute) {
  XL_(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  XL_(FuncAttributePreferredSharedMemoryCarveout)
};
#ifndef XLATE_EMU_HIP
enum { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100 };
#endif
struct XL_(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};

XL_CALL(FuncSetAttribute)(XLATE_FUNCTION, XL_(FuncAttribute), int) { return XL_DONE; }
XL_CALL(FuncSetCacheConfig)(XLATE_FUNCTION, XL_OR(cudaFuncCache, hipFuncCache_t)) { return XL_DONE; }
XL_CALL(FuncSetSharedMemConfig)(XLATE_FUNCTION, XL_(SharedMemConfig)) { return XL_DONE; }
XL_CALL(FuncGetAttributes)(XL_(FuncAttributes) * attributes, XLATE_FUNCTION) {
  return *attributes = {0, 0, 0, 1024, 32, 90, 90, 48 << 10}, XL_DONE;
}

XL_CALL(LaunchCooperativeKernel)(xlate::emu::Function kernel, dim3 grid, dim3 block, void **arguments,
                                 size_t shared_bytes = 0, XL_(Stream_t) stream = nullptr) {
  const xlate::emu::Configuration configuration = {
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream};
  return static_cast<XL_(Error_t)>(xlate::emu::launch_by_address(kernel.address, configuration, arguments));
}
XL_CALL(LaunchKernel)(XLATE_FUNCTION kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                      XL_(Stream_t) stream = nullptr) {
  return XL_(LaunchCooperativeKernel)(kernel, grid, block, arguments, shared_bytes, stream);
}

#include "../../support/common/launch_types.h"

XL_CALL(LaunchKernelExC)(const XL_(LaunchConfig_t) * c, const void *kernel, void **arguments) {
  return XL_(LaunchKernel)(kernel, c->gridDim, c->blockDim, arguments, c->dynamicSmemBytes, c->stream);
}
template <class... Parameters, class... Arguments>
XL_CALL(LaunchKernelEx)(const XL_(LaunchConfig_t) * config, void (*kernel)(Parameters...), Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)&converted..., nullptr};
    return XL_(LaunchKernelExC)(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}

XL_CALL(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, xlate::emu::Function, int, size_t) {
  return *blocks = xlate::emu::resident_blocks, XL_DONE;
}
XL_CALL(OccupancyMaxPotentialBlockSize)(int *grid, int *block, xlate::emu::Function, size_t = 0, int limit = 0) {
  *grid = xlate::emu::resident_blocks * xlate::emu::multiprocessors;
  return *block = limit > 0 && limit < 1024 ? limit : 1024, XL_DONE;
}

#endif  // XLATE_EMU_API_KERNELS_H
