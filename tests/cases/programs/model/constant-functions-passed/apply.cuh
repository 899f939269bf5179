#pragma once

template <class T, int N> struct Vec { T at[N]; };

// A vector library's way to apply a function to each element.
template <class R, class T, int N>
struct Each {
  __host__ __device__ static Vec<R, N> call(R (*function)(T x), Vec<T, N> const &v);
};

template <class R, class T, int N>
__host__ __device__ Vec<R, N> Each<R, T, N>::call(R (*function)(T x), Vec<T, N> const &v) {
  Vec<R, N> result;
  for (int i = 0; i < N; i++) result.at[i] = function(v.at[i]);
  return result;
}

typedef int (*Combine)(int, int);
__host__ __device__ inline int fold(Combine, int first, int last);
__host__ __device__ inline int fold(Combine combine, int first, int last) {
  return (*combine)(combine(first, 2.9), last);
}
__host__ __device__ inline int fold_both(Combine one, Combine other, int x) { return fold(one, x, fold(other, x, 3)); }

template <class F> __device__ int twice(F f, int x) { return f(f(x, 1), 1); }
