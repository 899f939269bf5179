#include <cstdio>

struct Node {
  __device__ virtual int weight(int scale, int &visits) const = 0;
  __device__ virtual void grow() {}
};

struct Leaf : Node {
  int value;
  __device__ Leaf(int value) : value(value) {}
  __device__ int weight(int scale, int &visits) const override { return ++visits, value * scale; }
  __device__ void grow() override { ++value; }
};

class Group : public Node {
 public:
  __device__ Group(Node *left, Node *right) : children{left, right} {}
  __device__ virtual int weight(int, int &) const;
  __device__ void grow() override {
    for (Node *child : children)
      if (child) child->grow();
  }

 private:
  Node *children[2];
};

__device__ int Group::weight(int scale, int &visits) const {
  int sum = 0;
  for (int i = 0; i < 2; ++i)
    if (children[i]) sum += children[i]->weight(scale + i, visits);
  return ++visits, sum;
}

// It has its base's functions.
struct Single : Group {
  __device__ Single(Node *only) : Group(only, nullptr) {}
};

// The way back to `weight` leads through a function that is not virtual.
__device__ int twice(const Node *node, int scale, int &visits) { return node ? 2 * node->weight(scale, visits) : 0; }

struct Double : Node {
  Node *inner;
  __device__ Double(Node *inner) : inner(inner) {}
  __device__ int weight(int scale, int &visits) const override { return twice(inner, scale, visits); }
};

__global__ void weigh(int *out) {
  Leaf a(threadIdx.x + 1), b(10), c(100);
  Group low(&a, &b);
  Double doubled(&c);
  Single single(&low);
  Group top(&single, &doubled);
  Node *root = threadIdx.x % 2 ? (Node *)&top : &single;
  int visits = 0;
  root->grow();
  out[2 * threadIdx.x] = root->weight(1, visits);
  out[2 * threadIdx.x + 1] = visits;
}

int main() {
  int *out, found[8];
  cudaMalloc(&out, sizeof found);
  weigh<<<1, 4>>>(out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 4; ++i) printf("weight %d after %d visits\n", found[2 * i], found[2 * i + 1]);
}
