// After a barrier across the grid of a cooperative launch, every thread sees what all the others did before it.
#include <cooperative_groups.h>
#include "../common/rows.cuh"

namespace cg = cooperative_groups;

__device__ int arrivals[4];
__global__ void whole_grid(int rounds) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    atomicAdd(&arrivals[round], (int)grid.thread_rank());
    grid.sync();
    ROW(arrivals[round] + grid.size());
  }
}

int main() {
  int rounds = 3;
  void *arguments[] = {&rounds};
  cudaLaunchCooperativeKernel((void *)whole_grid, 2, 96, arguments);
  return print_rows();
}
