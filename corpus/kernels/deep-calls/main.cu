// Recursion in members, templates and functions for both sides, and function pointers in members and variables.
#include <cstdio>

struct Node {
  int value;
  const Node *left, *right;
  __device__ int height() const;
};
__device__ int Node::height() const { return 1 + max(left ? left->height() : 0, right ? right->height() : 0); }

__device__ void in_order(const Node *node, int &digits) {
  if (!node) return;
  in_order(node->left, digits);
  digits = 10 * digits + node->value;
  in_order(node->right, digits);
}

template <class T>
__device__ T power(T x, int n) {
  return n == 0 ? T(1) : n % 2 ? x * power(x, n - 1) : power(x * x, n / 2);
}

struct Span {
  int first, last;
  __host__ __device__ Span(int first, int last) : first(first), last(last) {}
};
__host__ __device__ Span widened(Span span, int times) {
  return times ? widened(Span(span.first - 1, span.last + 2), times - 1) : span;
}

__device__ int ackermann(int m, int n) {
  return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

namespace steps {
__host__ __device__ int twice(int x) { return 2 * x; }
template <int N>
__device__ int add(int x) {
  return x + N;
}
}  // namespace steps

using Step = int (*)(int);
struct Stage {
  Step step;
  void (*finish)(int &, float);
};

__device__ int with_thread(int x);
__device__ void truncate_sum(int &to, float more) { to += more; }
__constant__ const Step listed[] = {steps::twice, &steps::add<7>, with_thread};

__host__ __device__ int repeated(Step step, int x) { return step ? step(step(x)) : -1; }

__global__ void evaluate(int (*out)[4]) {
  int t = threadIdx.x, digits = 0;
  const Node a{1}, c{3}, b{2, &a, &c}, e{5}, d{4, &b, &e}, *roots[] = {&a, &b, &d, &e};
  in_order(roots[t], digits);
  out[0][t] = digits;
  out[1][t] = roots[t]->height();
  out[2][t] = power(2, t + 9) + int(power(1.5f, t));
  out[3][t] = widened(Span(0, t), 3).last;
  out[4][t] = ackermann(t < 2 ? t : 1, 2);

  Stage stage{t % 2 ? steps::twice : listed[1], truncate_sum};
  out[5][t] = stage.step(t) + 100 * (stage.step == steps::twice);
  stage.finish(out[5][t], 2);
  out[6][t] = repeated(t ? listed[t % 2] : nullptr, 5);
  out[7][t] = listed[2](10 * t);
}

__device__ int with_thread(int x) { return x + threadIdx.x; }

int main() {
  int (*d)[4], h[8][4];
  cudaMalloc(&d, sizeof h);
  evaluate<<<1, 4>>>(d);
  const cudaError_t status = cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (auto &row : h) printf("%d %d %d %d\n", row[0], row[1], row[2], row[3]);
  printf("host: %d %d\n", widened(Span(0, 0), 500).last, repeated(steps::twice, 3));
  return status != cudaSuccess;
}
