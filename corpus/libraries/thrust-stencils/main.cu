// Thrust's algorithms with stencils, its placeholders, random and complex numbers, and an allocator of the program's.
#include <cstdio>
#include <thrust/complex.h>
#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

using namespace thrust::placeholders;

int allocations;
template <class T> struct Counting : thrust::device_malloc_allocator<T> {
  thrust::device_ptr<T> allocate(size_t count) { return ++allocations, thrust::device_malloc_allocator<T>::allocate(count); }
};

struct Draw {
  __host__ __device__ int operator()(int place) const {
    thrust::default_random_engine engine(7);
    engine.discard(1000 * place);
    const thrust::complex<float> z(thrust::uniform_real_distribution<float>(1, 9)(engine), 0);
    const float normal = thrust::random::normal_distribution<float>(0, 10)(engine);
    return thrust::uniform_int_distribution<int>(1, 9)(engine) * 100 + int(thrust::abs(z * thrust::complex<float>(3, 4)) + normal);
  }
};

template <class Iterator> void show(const char *name, Iterator first, Iterator last) {
  printf("%s:", name);
  for (int value : thrust::host_vector<int>(first, last)) printf(" %d", value);
  printf("\n");
}

int main() {
  const thrust::device_vector<int> places = {7, 6, 5, 4, 3, 2, 1, 0}, flags = {0, 1, 1, 0, 0, 2, 1, 1};
  thrust::device_vector<int, Counting<int>> values(8);
  thrust::device_vector<int> out(8, -1), keys(8);
  thrust::transform(places.begin(), places.end(), values.begin(), Draw());
  show("random", values.begin(), values.end());
  thrust::transform_if(values.begin(), values.end(), places.begin(), flags.begin(), out.begin(), _1 % 10 * 2 - _2, _1 == 1);
  show("transform_if", out.begin(), out.end());
  thrust::gather_if(places.begin(), places.end(), flags.begin(), values.begin(), out.begin(), !_1);
  thrust::replace_if(out.begin(), out.end(), flags.begin(), _1 > 1, 55);
  show("gather_if and replace_if", out.begin(), out.end());
  const auto ends = thrust::unique_by_key_copy(flags.begin(), flags.end(), places.begin(), keys.begin(), out.begin());
  show("keys", keys.begin(), ends.first), show("their first places", out.begin(), ends.second);
  const auto middle = thrust::stable_partition(values.begin(), values.end(), flags.begin(), _1 == 0);
  show("unflagged", values.begin(), middle), show("flagged", middle, values.end());
  show("remove_if", values.begin(), thrust::remove_if(values.begin(), values.end(), places.begin(), _1 % 2 == 1 && _1 < 6));
  printf("allocations: %d\n", allocations);
}
