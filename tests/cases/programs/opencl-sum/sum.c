// The sum of the squares below 64, in OpenCL.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>
#include <time.h>

int main(void) {
  const char *source = "kernel void add(global int *sum) { int i = get_global_id(0); atomic_add(sum, i * i); }";
  const size_t count = 64;
  int sum = 0;
  cl_platform_id platforms[8];
  cl_uint found = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(8, platforms, &found);
  for (cl_uint i = 0; i < found && !device; ++i) clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  if (!device) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "add", NULL);
  cl_mem total = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, NULL);
  clSetKernelArg(kernel, 0, sizeof total, &total);
  const clock_t start = clock();
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL);
  printf("sum: %d\nkernel time: %ld us\n", sum, (long)(clock() - start + 1));
  return sum != 85344;
}
