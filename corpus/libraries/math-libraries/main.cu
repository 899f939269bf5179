// BLAS routines of all three levels, batches and factorisations. The values are small, so the results are exact.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <vector>

void handleless();
void fourier();

template <class T> T *upload(std::vector<T> values) {
  T *memory;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T> void show(const char *tag, const T *memory, int count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  printf("%s:", tag);
  for (T value : values) printf(" %.3f", double(value) + 1e-5);
  printf("\n");
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(handle, stream);
  const double one = 1, two = 2;
  double *a = upload<double>({2, 1, -3, 4, 4, 6, 1, -2, 8}), *x = upload<double>({3, -4, 12}), norm, sum;
  double *y = upload<double>({1, 1, 1, 2, 2, 2, 3, 3, 3});
  int smallest;
  cublasDnrm2(handle, 3, x, 1, &norm), cublasDasum(handle, 2, x, 2, &sum), cublasIdamin(handle, 4, a, 1, &smallest);
  printf("norms: %g %g %d\n", norm, sum, smallest);
  cublasDscal(handle, 3, &two, y, 3), cublasDswap(handle, 2, y, 1, y + 7, 1), show("scaled and swapped", y, 9);
  cublasDgemv(handle, CUBLAS_OP_T, 3, 2, &two, a, 3, x, 1, &one, y, 1), show("gemv", y, 3);
  cublasDger(handle, 3, 2, &one, x, 1, a, 1, y, 3), show("ger", y, 9);
  cublasDsyrk(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, 3, 2, &one, a, 3, &one, y, 3), show("syrk", y, 9);
  cublasDtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 3, 2, &two, a, 3, y, 3);
  show("trsm", y, 6);
  cublasDgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 3, &two, a, 3, &one, a, 2, y, 2), show("geam", y, 6);
  cublasDgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 2, &one, a, 2, 4, a, 2, 0, &two, y, 2, 4, 2);
  show("strided batch", y, 8);
  double **left = upload<double *>({a, a + 3}), **results = upload<double *>({y + 4, y});
  cublasDgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, left, 2, left, 2, &one, results, 2, 2);
  show("batch", y, 8);
  printf("bad size: %d\n", int(cublasDgemv(handle, CUBLAS_OP_N, -1, 2, &two, a, 3, x, 1, &one, y, 1)));

  int *pivots = upload<int>({0, 0, 0}), *failures = upload<int>({9}), problem = 9;
  cublasDgetrfBatched(handle, 3, left, 3, pivots, failures, 1);
  show("factors", a, 9), show("pivots", pivots, 3), show("failures", failures, 1);
  double *tall = upload<double>({1, 1, 1, 0, 1, 2}), *wanted = upload<double>({1, 4, 4});
  cublasDgelsBatched(handle, CUBLAS_OP_N, 3, 2, 1, upload<double *>({tall}), 3, upload<double *>({wanted}), 3, &problem,
                     failures, 1);
  show("least squares", wanted, 2);

  cuComplex *z = upload<cuComplex>({{1, 2}, {3, -1}}), product;
  cublasCdotc(handle, 2, z, 1, z + 1, 0, &product);
  printf("conjugated: %g %g, %d\n", product.x, product.y, problem);
  cublasDestroy(handle);
  handleless();
  fourier();
  return 0;
}
