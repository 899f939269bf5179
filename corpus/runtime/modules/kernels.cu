__device__ int base[2];

extern "C" __global__ void add(char step, int *v) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = v[threadIdx.x] + step * threadIdx.x;
  __syncthreads();
  v[threadIdx.x] = tile[3 - threadIdx.x] + base[threadIdx.x % 2];
}
