// cuSOLVER's factorisations, and cuBLASLt on a batch that is stored by rows. Signs that a method may choose are not shown.
#include <cmath>
#include <cstdio>
#include <cublasLt.h>
#include <cusolverDn.h>
#include <vector>

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> void show(const char *name, const T *device, int count, bool has_signs = true) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  printf("%s:", name);
  for (T value : host) printf(" %.3f", (has_signs ? double(float(value)) : std::fabs(float(value))) + 1e-5);
  printf("\n");
}

template <class T> T *workspace(int count) { return upload(std::vector<T>(count + 1)); }

int main() {
  const std::vector<double> definite = {4, 2, 1, 2, 5, 3, 1, 3, 6}, general = {1, 4, 2, 2, 1, 7, 3, 5, 1};
  cusolverDnHandle_t solver;
  cusolverDnCreate(&solver);
  int size, *failure = upload<int>({-1}), *pivots = upload<int>({0, 0, 0});

  double *a = upload(definite), *b = upload<double>({1, 2, 3});
  cusolverDnDpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, 3, a, 3, &size);
  cusolverDnDpotrf(solver, CUBLAS_FILL_MODE_LOWER, 3, a, 3, workspace<double>(size), size, failure);
  cusolverDnDpotrs(solver, CUBLAS_FILL_MODE_LOWER, 3, 1, a, 3, b, 3, failure);
  show("Cholesky", b, 3), show("failure", failure, 1);
  cusolverDnDpotrf(solver, CUBLAS_FILL_MODE_UPPER, 3, upload(general), 3, workspace<double>(size), size, failure);
  show("not definite", failure, 1);

  a = upload(general), b = upload<double>({1, 2, 3, 0, 1, 0});
  cusolverDnDgetrf_bufferSize(solver, 3, 3, a, 3, &size);
  cusolverDnDgetrf(solver, 3, 3, a, 3, workspace<double>(size), pivots, failure);
  cusolverDnDgetrs(solver, CUBLAS_OP_T, 3, 2, a, 3, pivots, b, 3, failure);
  show("LU", b, 6), show("pivots", pivots, 3);

  float *tall = upload<float>({1, 2, 3, 4, 2, 1, 0, -1}), *scales = workspace<float>(2), *values = workspace<float>(3);
  cusolverDnSgeqrf_bufferSize(solver, 4, 2, tall, 4, &size);
  cusolverDnSgeqrf(solver, 4, 2, tall, 4, scales, workspace<float>(size), size, failure);
  cusolverDnSorgqr_bufferSize(solver, 4, 2, 2, tall, 4, scales, &size);
  cusolverDnSorgqr(solver, 4, 2, 2, tall, 4, scales, workspace<float>(size), size, failure);
  show("Q", tall, 8, false);

  tall = upload<float>({1, 2, 3, 4, 2, 1, 7, -1});
  cusolverDnSgesvd_bufferSize(solver, 4, 2, &size);
  cusolverDnSgesvd(solver, 'N', 'N', 4, 2, tall, 4, values, nullptr, 4, nullptr, 2, workspace<float>(size), size, nullptr, failure);
  show("singular values", values, 2);

  cuComplex *hermitian = upload<cuComplex>({{2, 0}, {1, 1}, {0, 0}, {3, 0}});
  syevjInfo_t settings;
  cusolverDnCreateSyevjInfo(&settings);
  cusolverDnCheevj_bufferSize(solver, CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, 2, hermitian, 2, values, &size, settings);
  cusolverDnCheevj(solver, CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, 2, hermitian, 2, values, workspace<cuComplex>(size), size, failure, settings);
  show("eigenvalues", values, 2);

  constexpr int M = 2, N = 3, K = 4, BATCH = 2;
  std::vector<float> numbers(BATCH * K * N);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = int(i * 5 % 7) - 3;
  cublasLtHandle_t handle;
  cublasLtCreate(&handle);
  cublasLtMatmulDesc_t product;
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const auto by_rows = [](int rows, int columns) {
    const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
    const int count = BATCH;
    const int64_t stride = rows * columns;
    cublasLtMatrixLayout_t layout;
    cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, rows, columns, columns);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
    return layout;
  };
  const float alpha = 0.5f, beta = 2;
  float *in = upload(numbers), *out = upload(numbers);
  const cublasLtMatrixLayout_t result = by_rows(M, N);
  cublasLtMatmul(handle, product, &alpha, in, by_rows(M, K), in, by_rows(K, N), &beta, in, result, out, result, nullptr, nullptr, 0, 0);
  show("batch", out, BATCH * M * N);
}
