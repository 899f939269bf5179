// Thrust's containers, iterators and algorithms, on the device and on the host.
#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <vector>

struct Scramble {
  __host__ __device__ int operator()(int i) const { return (i * i * 5 + i + 3) % 13; }
};
struct Odd {
  __host__ __device__ bool operator()(int i) const { return i & 1; }
};
struct AddInto {
  template <class Tuple> __host__ __device__ void operator()(Tuple t) const { thrust::get<1>(t) += thrust::get<0>(t); }
};

template <class Iterator> void show(const char *tag, Iterator first, Iterator last) {
  printf("%s:", tag);
  for (int value : thrust::host_vector<int>(first, last)) printf(" %d", value);
  printf("\n");
}
template <class Vector> void show(const char *tag, const Vector &values) { show(tag, values.begin(), values.end()); }

__global__ void divide(int *values) {
  int quotient, remainder;
  thrust::tie(quotient, remainder) = thrust::make_pair(values[threadIdx.x] / 4, values[threadIdx.x] % 4);
  values[threadIdx.x] = 10 * quotient + remainder;
}

int main() {
  const int n = 12;
  const auto scrambled = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Scramble());
  thrust::device_vector<int> a(scrambled, scrambled + n), b(n, 2), c;
  a[1] = 4, a[2] += a[3], b.back() = a.front();
  c = a, c.resize(n + 1), c.push_back(9);
  show("built", c);
  const auto both = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), b.begin()));
  thrust::for_each(both, both + n, AddInto());
  show("zipped", b);
  printf("reductions: %d %d %d %d %d\n", thrust::reduce(a.begin(), a.end()),
         thrust::transform_reduce(a.begin(), a.end(), thrust::negate<int>(), 0, thrust::minimum<int>()),
         thrust::inner_product(a.begin(), a.end(), b.begin(), 1), int(thrust::count_if(a.begin(), a.end(), Odd())),
         int(*thrust::max_element(a.begin(), a.end())));
  printf("found: %d %d\n", int(thrust::find(a.begin(), a.end(), 12) - a.begin()), thrust::is_sorted(a.begin(), a.end()));
  thrust::exclusive_scan(b.begin(), b.end(), b.begin(), 5);
  show("scanned in place", b);
  show("odd", c.begin(), thrust::copy_if(a.begin(), a.end(), c.begin(), Odd()));

  thrust::device_vector<int> order(n), keys = a;
  thrust::sequence(order.begin(), order.end());
  thrust::sort_by_key(keys.begin(), keys.end(), order.begin(), thrust::greater<int>());
  show("order", order);
  thrust::gather(order.begin(), order.end(), b.begin(), c.begin());
  show("gathered", c);
  show("permuted", thrust::make_permutation_iterator(a.begin(), order.begin()),
       thrust::make_permutation_iterator(a.begin(), order.end()));
  const auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::make_constant_iterator(1),
                                          thrust::make_discard_iterator(), c.begin());
  show("run lengths", c.begin(), ends.second);
  thrust::inclusive_scan_by_key(keys.begin(), keys.end(), order.begin(), b.begin());
  show("scanned by key", b);
  keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
  show("unique", keys);
  show("even", keys.begin(), thrust::remove_if(keys.begin(), keys.end(), Odd()));

  int *raw = thrust::raw_pointer_cast(&a[0]);
  divide<<<1, n>>>(raw);
  const thrust::device_ptr<int> wrapped(raw);
  thrust::sort(wrapped, wrapped + n);
  std::vector<int> plain(n);
  thrust::copy(wrapped, wrapped + n, plain.begin());
  show("sorted", plain);
  printf("bound: %d\n", int(thrust::upper_bound(a.begin(), a.end(), 11) - a.begin()));
  thrust::sort(plain.begin(), plain.end(), thrust::greater<int>());
  thrust::inclusive_scan(thrust::host, plain.data(), plain.data() + n, plain.data());
  thrust::copy(plain.begin(), plain.begin() + 4, a.begin() + 2);
  show("from the host", a);
  return 0;
}
