// The driver's contexts, streams and memory beside the runtime's launches, with NVTX's ranges and NVML's queries.
#include <cstdio>
#include <cuda.h>
#include <nvml.h>
#include <nvtx3/nvToolsExt.h>

__global__ void twice(unsigned *v) { v[threadIdx.x] *= 2 + threadIdx.x; }

int main() {
  CUdevice device;
  CUcontext context, popped;
  cuInit(0), cuDeviceGet(&device, 0), cuDevicePrimaryCtxRetain(&context, device), cuCtxPushCurrent(context);
  int threads = 0;
  cuDeviceGetAttribute(&threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device);

  nvtxEventAttributes_t range = {};
  range.version = NVTX_VERSION, range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII, range.message.ascii = "all";
  nvtxRangePushEx(&range);
  const nvtxRangeId_t copies = nvtxRangeStartA("copies");

  CUstream stream;
  CUevent done;
  CUdeviceptr a, b;
  unsigned *host;
  cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), cuEventCreate(&done, CU_EVENT_DISABLE_TIMING);
  cuMemAlloc(&a, 16), cuMemAlloc(&b, 16), cuMemHostAlloc((void **)&host, 16, 0);
  cuMemsetD16Async(a, 3, 8, stream);
  twice<<<1, 4, 0, stream>>>((unsigned *)a);
  cuMemcpyAsync(b, a, 16, stream), cuMemcpyDtoHAsync(host, b, 16, stream);
  cuEventRecord(done, stream), cuEventSynchronize(done);
  printf("threads %d, values %x %x\n", threads, host[0], host[3]);
  nvtxRangeEnd(copies), nvtxRangePop();

  switch (cuDeviceGet(&device, 99)) {
    case CUDA_ERROR_INVALID_CONTEXT: case CUDA_ERROR_NOT_FOUND: puts("another error"); break;
    case CUDA_ERROR_INVALID_DEVICE: puts("no such device"); break;
    default: puts("no error");
  }
  cuMemFree(a), cuMemFree(b), cuMemFreeHost(host), cuCtxPopCurrent(&popped);

  nvmlDevice_t watched;
  nvmlMemory_t memory;
  unsigned count = 0, power;
  nvmlInit(), nvmlDeviceGetCount(&count), nvmlDeviceGetHandleByIndex(0, &watched), nvmlDeviceGetMemoryInfo(watched, &memory);
  const nvmlReturn_t asked = nvmlDeviceGetPowerUsage(watched, &power);
  printf("devices %d, memory %d, power %d\n", count > 0, memory.total >= memory.free && memory.total > 0,
         asked == NVML_SUCCESS || asked == NVML_ERROR_NOT_SUPPORTED);
  nvmlShutdown();
}
