#include <cstdio>
#include <cstdlib>

static int ticket;
int take() { return ++ticket; }
int join(int a, int b) { return 100 * a + b; }
int cells[40][40];
int &cell(int row, int column) { return cells[row][column]; }

#define DIE (rand() % 6 + 1)
#define TWO_TICKETS join(take(), take())
#define SAY(...) printf(__VA_ARGS__)

const int first = join(take(), take());

template <class T> T fetch(const T *&from) { return *from++; }

__global__ void on_device(int *out) {
  int i = 0;
  const int digits[2] = {1, 2};
  *out = 10 * digits[i] + digits[i + 1];
}

int main(int argc, char **) {
  srand(3);
  SAY("%d %d %d %d\n", first, DIE, DIE, DIE);
  int a = TWO_TICKETS, b = argc ? join(take(), take()) : 0;
  printf("%d %d\n", a, b);
  switch (argc) {
    case 1: printf("%d %d\n", take(), ticket);
    default: printf("%d %d\n", ticket, take());
  }
  if (argc && (cell(take(), take()) = 7)) printf("%d %d\n", cells[9][10], cells[10][9]);
  for (int n; (n = join(take(), take())) < 1600;) printf("%d\n", n);
  const short values[3] = {1, 2, 3}, *at = values;
  int3 v = make_int3(fetch(at), fetch(at), fetch(at));
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  on_device<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", v.x, v.y, v.z, *out);
}
