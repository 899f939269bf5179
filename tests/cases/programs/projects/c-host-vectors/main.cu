#include <cstdio>

#include "beam.h"

__global__ void pick(const Beam *beam, int *out) {
  out[0] = beam->position.x, out[1] = beam->cell.y, out[2] = beam->size.z, out[3] = beam->weight.x;
}

int main() {
  Beam beam, *there;
  int *out, found[4];
  describe(&beam);
  cudaMalloc(&there, sizeof beam);
  cudaMalloc(&out, sizeof found);
  cudaMemcpy(there, &beam, sizeof beam, cudaMemcpyHostToDevice);
  pick<<<1, 1>>>(there, out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", found[0], found[1], found[2], found[3]);
}
