// cuRAND's MRG32k3a in a kernel: seeds, subsequences, offsets and each distribution.
#include <cstdio>
#include <curand_kernel.h>

struct Drawn {
  unsigned bits;
  float uniform, normal;
  double wide, wide_normal;
};

__global__ void draw(Drawn *out) {
  const int t = threadIdx.x;
  curandStateMRG32k3a_t state;
  curand_init(t * 0x123456789ull, t * 1000, t * 77, &state);
  if (t == 3) skipahead_sequence(5, &state), skipahead(12, &state);
  out[t].bits = curand(&state);
  out[t].uniform = curand_uniform(&state);
  out[t].normal = curand_normal(&state);
  out[t].wide = curand_uniform_double(&state);
  out[t].wide_normal = curand_normal_double(&state);
}

int main() {
  Drawn host[4], *device;
  cudaMalloc(&device, sizeof host);
  draw<<<1, 4>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  for (const Drawn &d : host) printf("%u %.7f %.3f %.12f %.9f\n", d.bits, d.uniform, d.normal, d.wide, d.wide_normal);
}
