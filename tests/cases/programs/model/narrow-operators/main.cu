// Operators and casts of half and bfloat16 in templates, members and macros, on the device and on the host.
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Weight { half value; };
#define QUANTISE(x) ((int8_t)(x))

template <class T> __host__ __device__ int order(T a, T b) {
  return (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b);
}
template <class T> __device__ int clipped(const T *from) { return static_cast<uint8_t>(*from); }

__host__ __device__ void evaluate(const float *in, int *out) {
  const half nan = in[0], large = in[1], low = in[2], one = in[3];
  const nv_bfloat16 wide_nan = in[0], wide_large = in[1] * in[1], wide_one = in[3];
  const Weight weights[2] = {{large}, {low}};
  *out++ = order(nan, one), *out++ = order(wide_one, wide_nan);
  *out++ = order(__halves2half2(one, large), __halves2half2(large, one));
  *out++ = order(__halves2half2(one, low), __halves2half2(one, large));
  *out++ = order(__halves2bfloat162(wide_one, wide_large), __halves2bfloat162(wide_large, wide_large));
  *out++ = (int8_t)weights[0].value, *out++ = QUANTISE(low), *out++ = short(wide_large);
  *out++ = (unsigned char)(large * large), *out++ = (signed char)__hadd(large, one), *out++ = (int)in[1];
  *out++ = __half_as_ushort(__float2half_ru(in[3] / 3)), *out++ = __half_as_ushort(__float2half_rd(in[3] / 3));
  *out++ = __hne(nan, one), *out++ = __hisinf(__hmul(low, large)), *out++ = __half2short_rz(large * large);
}

__global__ void on_device(const float *in, int *out) {
  evaluate(in, out);
  const half large = in[1];
  out[16] = clipped(&large), out[17] = clipped(in + 3);
}

int main() {
  const float numbers[4] = {__builtin_nanf(""), 1000, -300, 1};
  int here[18] = {}, there[18], *out;
  float *in;
  cudaMalloc(&in, sizeof numbers);
  cudaMalloc(&out, sizeof there);
  cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  on_device<<<1, 1>>>(in, out);
  cudaMemcpy(there, out, sizeof there, cudaMemcpyDeviceToHost);
  evaluate(numbers, here);
  for (const int *results : {there, here}) {
    for (int i = 0; i < 18; ++i) printf("%d ", results[i]);
    puts("");
  }
}
