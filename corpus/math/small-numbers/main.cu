// A sequence alignment's inner step with the DPX functions, 8-bit floats in vectors, and Bessel functions.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp8.h>

constexpr int N = 64;

struct Results {
  unsigned scores[N], packed[N];
  float decoded[N];
  double bessel[N];
  __half2 halves;
  __nv_bfloat16 count;
};

__global__ void compute(Results *r) {
  const int t = threadIdx.x;
  bool high, low, first;
  const unsigned a = 0x9e3779b9u * t, b = 0x85ebca6bu * (t + 1);
  unsigned score = __viaddmax_s16x2_relu(a, 0xfffe0003u, b) ^ __vimin3_u16x2(a, b, 0x40004000u);
  score += __vibmin_s16x2(a, b, &high, &low) + __vibmax_s32(a, b, &first) + __vimax3_s32_relu(-t, t - 40, -3);
  const __half2 pair = __floats2half2_rn(t - 30.5f, 20 - t);
  r->scores[t] = score + high + 2 * low + 4 * first + __hgt2_mask(pair, __float2half2_rn(0));

  const __nv_fp8x4_e4m3 four(make_float4(t * 0.37f, -t * 9.0f, 1.0f / (1 << t % 12), 0));
  const __nv_fp8x2_e5m2 two(pair);
  const __half2_raw raw = __nv_cvt_fp8x2_to_halfraw2(two.__x, __NV_E5M2);
  r->packed[t] = four.__x ^ unsigned(two.__x) << 16;
  r->decoded[t] = float4(four).y + __high2float(__half2(raw)) + int(__nv_fp8_e4m3(t * 3)) + float(__half(__nv_fp8_e5m2(t / 8.0)));

  const double x = 0.7 * t + 0.1;
  r->bessel[t] = j0(x) + y1(x) + jn(t % 7, x) + j1f(x) + cyl_bessel_i0(x) / cyl_bessel_i1(x) + 1 / (1 + fabs(yn(3, x)));
  atomicAdd(&r->halves, __floats2half2_rn(1, t % 4));
  atomicAdd(&r->count, __float2bfloat16(2));
}

int main() {
  Results host, *device;
  cudaMalloc(&device, sizeof host), cudaMemset(device, 0, sizeof host);
  compute<<<1, N>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  for (int t = 0; t < N; t += 5)
    printf("%2d: %08x %08x %9.3f %8.3f\n", t, host.scores[t], host.packed[t], host.decoded[t], host.bessel[t]);
  printf("%g %g %g, on the host %d\n", __low2float(host.halves), __high2float(host.halves), float(host.count), __vimin3_s32(4, -2, 9));
}
