// Idioms that benchmarks/barriers does not generate. In each kernel some threads leave before a barrier, and those
// threads have null pointers or indices out of range, so that the port crashes if they do anything but wait.
#include <cstdio>

constexpr int SIZE = 64;
#define START                                  \
  __shared__ int cells[SIZE];                  \
  const int t = threadIdx.x;                   \
  int *const mine = t < n ? out + t : nullptr; \
  cells[t] = t;                                \
  __syncthreads();

__device__ int pass(int *cells, int value, int by = 1) {
  cells[threadIdx.x] = value;
  __syncthreads();
  value = cells[(threadIdx.x + by) % SIZE];
  __syncthreads();
  return value;
}

__global__ void default_argument(int *out, int n) {
  START
  if (t >= n) return;
  *mine = pass(cells, *mine + t) + 2 * pass(cells, t, 5);
}

__device__ int twice(int *to, int value) { return *to += 2 * value; }

__global__ void inside_larger_expressions(int *out, int n) {
  START
  if (t >= n) return;
  const int first = twice(mine, pass(cells, t * 3, 2));
  mine[pass(cells, t, 0) - t] += 1;
  *mine += first, __syncthreads();
  *mine += pass(cells, pass(cells, *mine, 1), 2);
}

__device__ int either(int *cells, int *mine, int n) {
  if (n > SIZE) return pass(cells, 1, 1);
  if (n > 1) return *mine + pass(cells, *mine + threadIdx.x, 3);
  return -1;
}

__global__ void barriers_in_returns(int *out, int n) {
  START
  if (t >= n) return;
  *mine = either(cells, mine, n);
}

struct Counter {
  int *count;
  __device__ explicit Counter(int *to) : count(to) { *count += 10; }
  __device__ ~Counter() { *count *= 3; }
};

__global__ void object_with_effects(int *out, int n) {
  START
  if (t >= n) return;
  Counter counter(mine);
  *mine += pass(cells, *mine + t, 1);
}

struct Loaded {
  int value;
  __device__ explicit Loaded(const int *from) : value(*from + threadIdx.x) {}
};
struct Fence {
  __device__ Fence() { __syncthreads(); }
  __device__ ~Fence() { __syncthreads(); }
};
struct Stage : Loaded {
  Fence fence;
  int *to;
  __device__ Stage(int *mine) : Loaded(mine), to(mine) { *to += value; }
};

__global__ void barriers_in_a_member(int *out, int n) {
  START
  if (t >= n) return;
  cells[t] = 7 * t;
  Stage stage(mine);
  if (t % 5 == 0) return;
  *mine += cells[n - 1 - t];
}

struct Waits {
  static __device__ void step(int *mine) {
    __syncthreads();
    ++*mine;
  }
};
struct Hurries {
  static __device__ void step(int *mine) { *mine += 100; }
};
template <class Policy> __device__ void advance(int *mine) { Policy::step(mine); }

__global__ void either_policy(int *out, int n) {
  START
  if (t >= n) return;
  advance<Waits>(mine);
  advance<Hurries>(mine);
}

struct Ring {
  int *cells, by;
  __device__ int turn(int value) const {
    const int next = by + 1;
    return pass(cells, value, next);
  }
};

__global__ void null_object(int *out, int n) {
  START
  Ring ring{cells, 2}, *pointer = t < n ? &ring : nullptr;
  if (t >= n) return;
  *mine = pointer->turn(t * t);
}

__global__ void deduced_result(int *out, int n) {
  START
  auto mirrored = [&](auto value) {
    cells[t] = value;
    __syncthreads();
    return cells[n - 1 - t] + *mine;
  };
  if (t >= n) return;
  *mine = mirrored(t * 9);
}

#define PASSED(value) pass(cells, value + *mine, 4)
#define ADD_PASSED(value) *mine += pass(cells, value, 6)
#define OWN_INDEX(name)        \
  const int name = threadIdx.x; \
  if (name >= n) return;       \
  const int name##_value = *mine
#define IF_INSIDE if (t < n - 3)

__global__ void value_macros(int *out, int n) {
  START
  OWN_INDEX(i);
  *mine = 1 + PASSED(i + i_value);
  if (n > 1) ADD_PASSED(i);
  else ADD_PASSED(2);
  IF_INSIDE {
    *mine += pass(cells, *mine, 1);
  }
}

#define SKIP_IF(test) if (test) continue
#define STOP_IF(test) \
  if (test) {         \
    *mine += 1000;    \
    break;            \
  }
#define GIVE_UP_IF(test, value) do { if (test) return value; } while (0)

__device__ int rounds(int *cells, int *mine) {
  GIVE_UP_IF(*mine + threadIdx.x == 7, -5);
  for (int round = 0; round < 4; ++round) {
    STOP_IF(threadIdx.x % 9 == round)
    *mine += pass(cells, *mine + round, 1);
    SKIP_IF(threadIdx.x % 2);
    *mine += 1;
  }
  return *mine;
}

__global__ void jumps_in_macros(int *out, int n) {
  START
  for (int i = 0; i < 3; ++i) {
    SKIP_IF(i == 1);
    cells[t] += i;
  }
  __syncthreads();
  if (t >= n) return;
  *mine = rounds(cells, mine) * 2;
}

__device__ int next_task(int *cells, int task) { return pass(cells, task, 0) + 20; }

__global__ void barriers_in_a_loop_header(int *out, int n) {
  START
  if (t >= n) return;
  for (int task = next_task(cells, t); task < 90; task = next_task(cells, task)) *mine += task;
}

__global__ void else_leaves(int *out, int n) {
  START
  if (t < n) {
    *mine = pass(cells, 3 * t, 1);
  } else {
    return;
  }
  *mine += 1;
}

template <class Kernel> void show(const char *name, Kernel kernel) {
  int *out, host[SIZE];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  kernel<<<1, SIZE>>>(out, 40);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < SIZE; ++i) sum += long(host[i]) * (i + 1);
  printf("%s: %ld\n", name, sum);
  cudaFree(out);
}
#define SHOW(kernel) show(#kernel, kernel)

int main() {
  SHOW(default_argument);
  SHOW(inside_larger_expressions);
  SHOW(barriers_in_returns);
  SHOW(object_with_effects);
  SHOW(barriers_in_a_member);
  SHOW(either_policy);
  SHOW(null_object);
  SHOW(deduced_result);
  SHOW(value_macros);
  SHOW(jumps_in_macros);
  SHOW(barriers_in_a_loop_header);
  SHOW(else_leaves);
}
