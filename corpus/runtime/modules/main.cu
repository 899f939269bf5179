// Kernels from a module's file and from NVRTC, launched with a list of arguments, with a buffer, and call by call.
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <vector>

static const char source[] = R"(
#include "factor.h"
template <class T> __global__ void scale(T *v) { v[threadIdx.x] *= FACTOR + EXTRA; }
)";

static void show(const char *name, CUresult status, CUdeviceptr v) {
  int host[4];
  cuMemcpyDtoH(host, v, sizeof host);
  printf("%s: status %d, values %d %d\n", name, status, host[0], host[3]);
}

int main() {
  CUdevice device;
  CUcontext context;
  CUmodule module;
  CUfunction add, absent;
  CUdeviceptr v, base;
  size_t bytes;
  cuInit(0), cuDeviceGet(&device, 0), cuDevicePrimaryCtxRetain(&context, device), cuCtxSetCurrent(context);
  printf("no file: %d\n", cuModuleLoad(&module, "absent.ptx") == CUDA_ERROR_FILE_NOT_FOUND);
  cuModuleLoad(&module, "kernels.ptx"), cuModuleGetFunction(&add, module, "add");
  printf("no kernel: %d\n", cuModuleGetFunction(&absent, module, "absent") == CUDA_ERROR_NOT_FOUND);
  cuModuleGetGlobal(&base, &bytes, module, "base");
  const int bases[] = {100, 200};
  cuMemcpyHtoD(base, bases, bytes);
  cuMemAlloc(&v, 16), cuMemsetD32(v, 1, 4);

  char step = 2;
  void *listed[] = {&step, &v};
  show("listed", cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 16, 0, listed, nullptr), v);
  struct { char step; CUdeviceptr v; } packed = {3, v};
  size_t size = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  show("packed", cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 16, 0, nullptr, extra), v);
  cuFuncSetBlockShape(add, 4, 1, 1), cuFuncSetSharedSize(add, 16);
  cuParamSetv(add, 0, &step, 1), cuParamSetv(add, 8, &v, 8), cuParamSetSize(add, 16);
  show("old", cuLaunchGrid(add, 1, 1), v);

  nvrtcProgram program;
  const char *header = "#define FACTOR 2", *name = "factor.h", *lowered;
  const char *options[] = {"--gpu-architecture=compute_80", "-DEXTRA=1", "--std=c++17"};
  nvrtcCreateProgram(&program, source, "scale.cu", 1, &header, &name);
  nvrtcAddNameExpression(program, "scale<int>");
  printf("compiled: %d\n", nvrtcCompileProgram(program, 3, options) == NVRTC_SUCCESS);
  nvrtcGetPTXSize(program, &size);
  std::vector<char> code(size);
  nvrtcGetPTX(program, code.data()), nvrtcGetLoweredName(program, "scale<int>", &lowered);
  CUfunction scale;
  cuModuleLoadData(&module, code.data()), cuModuleGetFunction(&scale, module, lowered);
  show("scaled", cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 0, 0, listed + 1, nullptr), v);
  nvrtcDestroyProgram(&program), cuModuleUnload(module);
}
