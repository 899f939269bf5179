// A virtual call finds the class that the object was made as: on the heap, after a copy, and from another kernel.
#include <cstdio>

namespace scene {

__device__ int destroyed;

class Layer {
 public:
  __device__ virtual ~Layer() { atomicAdd(&destroyed, 1); }
  __device__ virtual float apply(float x, int &steps) const { return ++steps, x; }
  __device__ int cost() { return 10 * weight() + this->weight(); }

 protected:
  __device__ virtual int weight() { return 1; }
};

class Scale : public Layer {
  float by;
  __device__ int weight() override { return 2; }

 public:
  __device__ explicit Scale(float by) : by(by) {}
  __device__ ~Scale() override { atomicAdd(&destroyed, 100); }
  __device__ float apply(float x, int &steps) const override { return Layer::apply(x, steps) * by; }
};

// It overrides nothing, and so behaves as its base.
struct Twice final : Scale {
  __device__ Twice() : Scale(2) {}
};

struct Shift : Layer {
  double by = 0.5;
  __device__ float apply(float x, int &steps) const override;
};
__device__ float Shift::apply(float x, int &steps) const { return steps += 10, x + float(by); }

}  // namespace scene

using scene::Layer;

template <class Pointer>
__device__ float through(Pointer layer, float x, int &steps) {
  return layer->apply(x, steps);
}

__global__ void make(Layer **layers) {
  layers[0] = new scene::Scale(3), layers[1] = new scene::Shift, layers[2] = new scene::Twice, layers[3] = new Layer;
}

__global__ void use(Layer **layers, float (*out)[4]) {
  int t = threadIdx.x, steps = 0;
  out[0][t] = layers[t]->apply(t + 1, steps);
  out[1][t] = through(layers[3 - t], 4.f, steps) + 100 * steps;
  out[2][t] = layers[t]->cost();

  scene::Scale five(5), copy = five;
  Layer sliced = five, assigned;
  assigned = five;
  const Layer *local[4] = {&five, &copy, &sliced, &assigned};
  const Layer &chosen = *local[t];
  out[3][t] = chosen.apply(2, steps) + sizeof(scene::Shift);
}

__global__ void release(Layer **layers, float *count) {
  scene::destroyed = 0;
  for (int i = 0; i < 4; ++i) delete layers[i];
  *count = scene::destroyed;
}

int main() {
  Layer **layers;
  float (*d)[4], h[5][4];
  cudaMalloc(&layers, 4 * sizeof *layers);
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  make<<<1, 1>>>(layers);
  use<<<1, 4>>>(layers, d);
  release<<<1, 1>>>(layers, d[4]);
  const cudaError_t status = cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (auto &row : h) printf("%g %g %g %g\n", row[0], row[1], row[2], row[3]);
  return status != cudaSuccess;
}
