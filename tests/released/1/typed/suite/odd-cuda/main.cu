#include <cstdio>

int main() {
#ifdef NEWER
  cudaLaunchConfig_t config;
  cudaFromTheFuture(&config);
#endif
  puts("result 1");
}
