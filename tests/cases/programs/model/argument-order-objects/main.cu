#include <cstdio>
#include <iostream>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <vector>

struct Vec {
  int x, y;
  Vec(int x, int y) : x(x), y(y) {}
  Vec operator-(const Vec &other) const { return Vec(x - other.x, y - other.y); }
};

class Reader {
  const char *at;
  int digit() { return *at++ - '0'; }

 public:
  explicit Reader(const char *text) : at(text) {}
  int one() { return digit(); }
  int two() { return 10 * digit() + digit(); }
  Vec pair() { return Vec(one(), two()); }
};

struct Lcg {
  unsigned state;
  int operator()(int limit) { return (state = state * 1103515245 + 12345) / 65536 % limit; }
};

std::string word(std::istream &in) {
  std::string found;
  in >> found;
  return found;
}
std::unique_ptr<int> boxed(Reader &reader) { return std::unique_ptr<int>(new int(reader.one())); }
int difference(std::unique_ptr<int> a, std::unique_ptr<int> b) { return *a - *b; }

__global__ void weigh(int *out, int a, int b) { *out = 100 * a + b; }

int main() {
  Reader reader("31415926535897932384626433832795");
  Vec v = reader.pair() - reader.pair(), w(1, 2);
  printf("%d %d %d\n", v.x, v.y, difference(boxed(reader), boxed(reader)));
  std::cout << reader.one() << ' ' << Vec(reader.one(), reader.two()).x << std::endl;

  std::istringstream text("one two three four");
  printf("%s %s\n", word(text).c_str(), word(text).c_str());
  puts((word(text) + word(text)).c_str());

  Lcg lcg = {7};
  std::vector<int> cards = {0, 1, 2, 3, 4};
  for (int i = 0; i < 5; i++) std::swap(cards[lcg(5)], cards[lcg(3)]);
  printf("%d%d%d%d%d\n", cards[0], cards[1], cards[2], cards[3], cards[4]);

  std::minstd_rand engine(1);
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  weigh<<<1, 1>>>(out, engine() % 100, engine() % 100);
  cudaDeviceSynchronize();
  printf("%d\n", *out);
}
