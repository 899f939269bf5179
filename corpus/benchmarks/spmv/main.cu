// Sparse matrix times vector in CSR form, one warp to a row. Usage: main [rows]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

__global__ void spmv(const int *starts, const int *columns, const float *values, const float *x, float *y, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += warpSize) sum += values[k] * __ldg(x + columns[k]);
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0) y[row] = sum;
}

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

int main(int argc, char **argv) {
  const int rows = argc > 1 ? atoi(argv[1]) : 10001;
  std::vector<int> starts{0}, columns;
  std::vector<float> values, x(rows), y(rows);
  for (int r = 0; r < rows; ++r) {
    x[r] = r % 5 - 1;
    for (int k = 0; k < 1 + r % 70; ++k) columns.push_back((r + 131LL * k * k) % rows), values.push_back(k % 9 - 3);
    starts.push_back(columns.size());
  }
  int *d_starts = upload(starts), *d_columns = upload(columns);
  float *d_values = upload(values), *d_x = upload(x), *d_y = upload(y);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  spmv<<<(rows + 3) / 4, 128>>>(d_starts, d_columns, d_values, d_x, d_y, rows);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  cudaMemcpy(y.data(), d_y, rows * sizeof(float), cudaMemcpyDeviceToHost);
  long long sum = 0;
  for (int r = 0; r < rows; ++r) sum += (long long)y[r] * (1 + r % 19);
  printf("kernel time: %.3f ms\nchecksum: %lld\n", ms, sum);
  return 0;
}
