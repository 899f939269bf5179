// Transforms are not scaled, real ones keep half of the spectrum, and in place their rows are padded.
#include <cstdio>
#include <cuda_runtime.h>
#include <cufft.h>

template <class T> static T *ramp() {
  T values[64], *memory;
  for (int i = 0; i < 64; ++i) values[i] = (i * i + 2 * i) % 7 - 3;
  cudaMalloc(&memory, sizeof values);
  cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
  return memory;
}

template <class T> static void show(const char *tag, const T *memory, int count, int step) {
  T values[64];
  cudaMemcpy(values, memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  printf("%s:", tag);
  for (int i = 0; i < count; i += step) printf(" %.2f", values[i] + 1e-3);
  printf("\n");
}

void fourier() {
  cufftHandle plan;
  float *a = ramp<float>(), *b = ramp<float>();
  cufftPlan1d(&plan, 8, CUFFT_C2C, 3);
  cufftExecC2C(plan, (cufftComplex *)a, (cufftComplex *)a, CUFFT_FORWARD), show("forward", a, 48, 5);
  cufftExecC2C(plan, (cufftComplex *)a, (cufftComplex *)b, CUFFT_INVERSE), show("and back", b, 48, 5);
  cufftDestroy(plan);

  a = ramp<float>();
  cufftPlan2d(&plan, 3, 6, CUFFT_R2C);
  cufftExecR2C(plan, a, (cufftComplex *)b), show("real", b, 24, 1);
  cufftExecR2C(plan, a, (cufftComplex *)a), show("real in place", a, 24, 1);
  cufftDestroy(plan);
  cufftPlan2d(&plan, 3, 6, CUFFT_C2R);
  cufftExecC2R(plan, (cufftComplex *)b, a), show("real again", a, 18, 1);
  cufftDestroy(plan);

  double *c = ramp<double>(), *d = ramp<double>();
  cufftPlan3d(&plan, 2, 3, 4, CUFFT_Z2Z);
  cufftExecZ2Z(plan, (cufftDoubleComplex *)c, (cufftDoubleComplex *)d, CUFFT_INVERSE), show("volume", d, 48, 5);
  cufftDestroy(plan);
  int size = 4;
  cufftPlanMany(&plan, 1, &size, &size, 3, 1, &size, 1, 5, CUFFT_Z2Z, 3);
  cufftExecZ2Z(plan, (cufftDoubleComplex *)c, (cufftDoubleComplex *)d, CUFFT_FORWARD), show("columns", d, 28, 1);
  cufftDestroy(plan);
  printf("no size: %d\n", int(cufftPlan1d(&plan, 0, CUFFT_C2C, 1)));
}
