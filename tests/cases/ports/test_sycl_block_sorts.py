"""CUB's sorts of a block, as SYCL ports have them, against the standard library's stable sort."""

from helpers import MAKEFILE, write, xlate

SOURCE = """
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

struct Less { __device__ bool operator()(int a, int b) const { return a < b; } };

template <int Threads, int Items> __global__ void sort(const int *given, int *places, int valid) {
  int keys[Items], values[Items];
  for (int i = 0; i < Items; ++i) values[i] = threadIdx.x * Items + i, keys[i] = given[values[i]];
  if (valid == Threads * Items) cub::BlockRadixSort<int, Threads, Items, int>().Sort(keys, values);
  else cub::BlockMergeSort<int, Threads, Items, int>().StableSort(keys, values, Less(), valid, 99);
  for (int i = 0; i < Items; ++i) places[threadIdx.x * Items + i] = values[i];
}

template <int Threads, int Items> void show() {
  const int size = Threads * Items;
  int *keys, *places, wrong = 0;
  cudaMallocManaged(&keys, size * sizeof(int)), cudaMallocManaged(&places, size * sizeof(int));
  for (int i = 0; i < size; ++i) keys[i] = i * i * 31 % 17 - 8;
  for (int valid = 1; valid <= size; ++valid) {
    sort<Threads, Items><<<1, Threads>>>(keys, places, valid);
    cudaDeviceSynchronize();
    std::vector<int> right(valid);
    std::iota(right.begin(), right.end(), 0);
    std::stable_sort(right.begin(), right.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    wrong += !std::equal(right.begin(), right.end(), places);
  }
  printf("%d of %d\\n", wrong, size);
}

int main() { show<1, 5>(), show<64, 1>(), show<96, 3>(); }
"""


def test_tiles_of_any_size_are_sorted_stably(tmp_path):
    write(tmp_path / "cuda", {"main.cu": SOURCE, "Makefile": MAKEFILE})
    assert xlate("syclify", tmp_path / "cuda", "-o", tmp_path / "sycl").returncode == 0
    done = xlate("run", tmp_path / "sycl", "--toolchain", "sycl-dpcpp")
    assert done.stdout == "0 of 5\n0 of 64\n0 of 288\n", done.stderr[-3000:]
