// `main KIND N` has N of one kind of thing: data, launches, allocations or lines. With WRONG, the results are wrong.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define WRONG 0

__global__ void advance(float *values, long count, float by) {
  const long i = blockIdx.x * long(blockDim.x) + threadIdx.x;
  if (i < count) values[i] += by + 0.1f * (i % 1000);
}

std::vector<float> computed(long count, long launches, bool is_last) {
  float *values;
  cudaMalloc(&values, count * sizeof(float));
  cudaMemset(values, 0, count * sizeof(float));
  for (long i = 1; i <= launches; ++i)
    advance<<<(count + 255) / 256, 256>>>(values, count, WRONG && is_last && i == launches ? 1e7f : 1);
  std::vector<float> result(count);
  cudaMemcpy(result.data(), values, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(values);
  return result;
}

int main(int, char **argv) {
  const std::string kind = argv[1];
  const long n = atol(argv[2]);
  if (kind == "data") computed(n, 1, true);
  if (kind == "launches") computed(256, n, true);
  for (long i = 1; kind == "allocations" && i <= n; ++i) computed(256, 1, i == n);
  if (kind == "lines")
    for (float value : computed(n, 1, true)) printf("value %.1f\n", value);
}
