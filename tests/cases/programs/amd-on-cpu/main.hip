// What AMD's GPUs do. Each kernel fills one number for each thread, and the host says which it should be.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>

using Number = long long;
constexpr int kThreads = 128;
static Number *out;
static int W;

template <class Body>
__global__ void fill(Number *out, Body body) {
  out[threadIdx.x] = body(int(threadIdx.x), int(__lane_id()));
}
template <class Body, class Expected>
void check(const char *name, Body body, Expected expected) {
  fill<<<1, kThreads, 1024>>>(out, body);
  Number got[kThreads];
  if (hipMemcpy(got, out, sizeof got, hipMemcpyDeviceToHost)) printf("%s fails\n", name);
  for (int t = 0; t < kThreads; ++t)
    if (Number wanted = expected(t, t % W); got[t] != wanted) {
      printf("%s: thread %d has %lld, not %lld\n", name, t, got[t], wanted);
      break;
    }
}
#define ON_DEVICE [=] __device__(int t, int lane) -> Number
#define ON_HOST [=](int t, int lane) -> Number

extern __device__ int in_other_file;
__device__ int count_active();
__device__ __noinline__ int active_in_loop(int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum += count_active();
  return sum;
}
// Keeps a value from the optimiser.
template <class T>
__device__ T opaque(T value) {
  volatile T held = value;
  return held;
}

void divergence() {
  check("branches", ON_DEVICE { return (lane % 4 ? 100 * count_active() : count_active()) + 10000 * count_active(); },
        ON_HOST { return (lane % 4 ? 75 * W : W / 4) + 10000 * W; });
  check("uneven loop", ON_DEVICE { return active_in_loop(lane % 4) + 1000 * count_active(); },
        ON_HOST { return (lane % 4 > 0) * 3 * W / 4 + (lane % 4 > 1) * W / 2 + (lane % 4 > 2) * W / 4 + 1000 * W; });
  // Lanes that skip the end of one round wait for the others before the next.
  check("continue", ON_DEVICE {
    int sum = 0;
    for (int i = 0; i < opaque(3); ++i) {
      sum += count_active();
      if ((lane + i) % 2) continue;
      sum += 1000 * count_active();
    }
    return sum;
  }, ON_HOST { return 3 * W + (lane % 2 ? 1 : 2) * 500 * W; });
  check("nested loops", ON_DEVICE {
    int sum = 0;
    for (int i = 0; i < opaque(2); ++i)
      for (int j = 0; j <= (lane + i) % 2; ++j) sum += count_active();
    return sum;
  }, ON_HOST { return 2 * W + W / 2; });
  check("through a pointer", ON_DEVICE { return opaque(&count_active)() + (lane < 5 ? opaque(&count_active)() : 0); },
        ON_HOST { return W + (lane < 5) * 5; });
  check("shuffle from an inactive lane", ON_DEVICE { return lane % 2 ? __shfl(t + 1, lane / 2) : -1; },
        ON_HOST { return lane % 2 == 0 ? -1 : lane / 2 % 2 ? t - lane + lane / 2 + 1 : 0; });
  check("first lane", ON_DEVICE { return lane > 4 ? __builtin_amdgcn_readfirstlane(t) : 0; },
        ON_HOST { return lane > 4 ? t - lane + 5 : 0; });
}

extern "C" __device__ int __ockl_wfred_add_i32(int);
extern "C" __device__ int __ockl_wfscan_add_i32(int, bool);

void permutes() {
  // AMD's own sums are made of DPP moves, swizzles and permutes.
  check("AMD's reduction", ON_DEVICE { return __ockl_wfred_add_i32(lane * lane); },
        ON_HOST { return (W - 1) * W * (2 * W - 1) / 6; });
  check("AMD's scan", ON_DEVICE { return __ockl_wfscan_add_i32(lane, true) + 10000 * __ockl_wfscan_add_i32(1, false); },
        ON_HOST { return lane * (lane + 1) / 2 + 10000 * lane; });
  check("row_shr:2 in two banks", ON_DEVICE { return __builtin_amdgcn_update_dpp(-1, t, 0x112, 0xf, 0x5, false); },
        ON_HOST { return t % 16 < 2 || t / 4 % 2 ? -1 : t - 2; });
  check("row_shl:1 with zeros", ON_DEVICE { return __builtin_amdgcn_update_dpp(-1, t, 0x101, 0xf, 0xf, true); },
        ON_HOST { return t % 16 == 15 ? 0 : t + 1; });
  check("push", ON_DEVICE { return __builtin_amdgcn_ds_permute(lane / 2 * 4, t); },
        ON_HOST { return lane < W / 2 ? t + lane + 1 : 0; });
  check("swizzle", ON_DEVICE { return __builtin_amdgcn_ds_swizzle(t, 0x101f); }, ON_HOST { return t ^ 4; });
  check("bytes", ON_DEVICE { return __builtin_amdgcn_perm(opaque(0x87654321), 0x0f1e2d3c, 0x0b0c0701); },
        ON_HOST { return 0xff00872d; });
}

void memory() {
  check("lockstep in shared memory", ON_DEVICE {
    __shared__ int cells[kThreads];
    cells[t] = t;
    const int seen = cells[t ^ opaque(1)];
    cells[t] = -1;
    return seen;
  }, ON_HOST { return t ^ 1; });
  check("lockstep in volatile memory", ON_DEVICE {
    extern __shared__ int dynamic[];
    volatile int *sums = dynamic;
    sums[t] = 1;
    for (int step = 1; step < warpSize; step *= 2)
      if (lane >= step) sums[t] += sums[t - step];
    return sums[t];
  }, ON_HOST { return lane + 1; });
  check("waiting for a later wavefront", ON_DEVICE {
    __shared__ int flag;
    if (t == 0) flag = 0;
    __syncthreads();
    if (t == kThreads - 1) atomicExch(&flag, count_active());
    while (atomicAdd(&flag, 0) == 0) {}
    return flag + count_active();
  }, ON_HOST { return 1 + W; });
  check("address spaces", ON_DEVICE {
    __shared__ int cell;
    int own = 0, *places[] = {&cell, &own, &in_other_file};
    int *chosen = opaque(places[t % 3]);
#ifdef __HIP_DEVICE_COMPILE__
    return __builtin_amdgcn_is_shared(chosen) + 2 * __builtin_amdgcn_is_private(chosen) + 10 * in_other_file;
#else
    return !chosen;
#endif
  }, ON_HOST { return 70 + (t + 1) % 3; });
  check("a vector at any address", ON_DEVICE {
    int *block = static_cast<int *>(malloc(40));
    for (int i = 0; i < 10; ++i) block[i] = i * t;
    const int4 four = *reinterpret_cast<int4 *>(opaque(block + 1));
    *reinterpret_cast<int4 *>(opaque(block + 5)) = four;
    const int last = block[8];
    return free(block), last;
  }, ON_HOST { return 4 * t; });
}

void arithmetic() {
  check("saturation", ON_DEVICE {
    const float x = opaque(t % 3 == 0 ? 1e20f : t % 3 == 1 ? -1e20f : NAN);
    return t < 64 ? Number(int(x)) : Number(unsigned(x));
  }, ON_HOST { return t % 3 == 0 ? (t < 64 ? INT32_MAX : Number(UINT32_MAX)) : t % 3 == 1 && t < 64 ? INT32_MIN : 0; });
  check("64 bits", ON_DEVICE { return Number(opaque(-3e15 - t)) + Number(opaque(-0x1p40f)); },
        ON_HOST { return -3000000000000000 - t - (1ll << 40); });
  check("no traps", ON_DEVICE { return opaque(t / opaque(0)), opaque(INT32_MIN) / opaque(-1); }, ON_HOST { return INT32_MIN; });
  check("long shifts", ON_DEVICE { return opaque(1u) << opaque(t); }, ON_HOST { return 1u << t % 32; });
  check("large angles", ON_DEVICE { return llround(1e9 * sin(opaque(ldexp(1.7, 8 * t)))); },
        ON_HOST { return llround(1e9 * sin(ldexp(1.7, 8 * t))); });
  check("rounding", ON_DEVICE { return (__ocml_add_rtp_f32(opaque(1.0f), 1e-20f) > 1) + 2 * (opaque(1.0f) + 1e-20f > 1); },
        ON_HOST { return 1; });
  check("fusing", ON_DEVICE { return (opaque(1 + 0x1p-13f) * opaque(1 - 0x1p-13f) - 1) * 0x1p26f; }, ON_HOST { return -1; });
}

__managed__ int visits = 3;
__global__ void across_grid(Number *out) {
  if (threadIdx.x == 0) atomicAdd(&visits, 1);
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0) *out = visits;
}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void prints(const char *text) {
  printf("%5d|%-3s|%*.*f|%lld%%|%c %x %g %u %u %u\n", -4, text ? text : "ab", 7, 2, 2.5, 1ll << 40, 'z', 255, 0.5f, 1, 2, 3);
}
__global__ void asserts(int value) { assert(value == 1); }

void host() {
  void *arguments[] = {&out};
  Number seen = 0;
  (void)hipLaunchCooperativeKernel((const void *)across_grid, 6, 96, arguments, 0, 0);
  (void)hipMemcpy(&seen, out, sizeof seen, hipMemcpyDeviceToHost);
  printf("visits: %lld %d\n", seen, visits);
  bounded<<<1, 65>>>();
  printf("beyond the bounds: %s\n", hipGetErrorName(hipGetLastError()));
  prints<<<1, 1>>>(nullptr);
  asserts<<<1, 1>>>(2);
  const hipError_t status = hipDeviceSynchronize();
  printf("assertion: %s\n", hipGetErrorName(status));
}

int main(int count, char **arguments) {
  hipDeviceProp_t device;
  if (hipGetDeviceProperties(&device, 0) || hipMalloc(&out, kThreads * sizeof(Number))) return 1;
  hipIpcMemHandle_t handle;
  if (count > 1) return hipIpcGetMemHandle(&handle, out);
  W = device.warpSize;
  printf("%s has %d lanes\n", device.gcnArchName, W);
  divergence(), permutes(), memory(), arithmetic(), host();
}
