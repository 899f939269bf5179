// Smooths a signal by averaging neighbours.
#include <cstdio>
#include <utility>
#include <vector>

#ifdef WITH_DNN
#include <cudnn.h>
#endif

constexpr int block = 256;

__global__ void smooth(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (in[max(i - 1, 0)] + 2 * in[i] + in[min(i + 1, n - 1)]) / 4;
}

int main() {
  const int n = 1000, rounds = 3;
  std::vector<float> signal(n);
  for (int i = 0; i < n; ++i) signal[i] = i % 10;

  float *from, *to;
  cudaMalloc(&from, n * sizeof(float));
  cudaMalloc(&to, n * sizeof(float));
  cudaMemcpy(from, signal.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  for (int round = 0; round < rounds; ++round) {
    smooth<<<(n + block - 1) / block, block>>>(from, to, n);
    std::swap(from, to);
  }
  cudaMemcpy(signal.data(), from, n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%.4f %.4f %.4f\n", signal[0], signal[9], signal[n - 1]);
}
