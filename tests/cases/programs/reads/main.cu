#include <dirent.h>
#include <fcntl.h>
#include <site.h>  // found through CPATH
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

__global__ void fill(int *a) { a[threadIdx.x] = threadIdx.x; }

static std::string option(const std::string &name) {
  const char *value = getenv(name.c_str());
  return value ? value : "";
}

static int number_in(const std::string &path) {
  int number = 0;
  std::ifstream(path) >> number;
  return number;
}

int main() {
  int *a;
  cudaMalloc(&a, 256);
  fill<<<1, 64>>>(a);
  cudaDeviceSynchronize();

  const std::string home = option("INPUTS");
  int wrong = BAD + atoi(option("MODE").c_str()) + number_in(home + "/input.txt");
  wrong += number_in(home + "/absent/optional.txt") + !access((home + "/flag").c_str(), F_OK);
  DIR *listed = opendir((home + "/listed").c_str());
  while (dirent *entry = readdir(listed)) wrong += entry->d_name[0] == 'b';
  char digit = '0';
  if (read(openat(open(home.c_str(), O_PATH), "near.txt", O_RDONLY), &digit, 1) == 1) wrong += digit - '0';

  // None of these is an input.
  for (const char *name : {"SHLVL", "OLDPWD", "XLATE_CACHE"}) option(name);
  for (const char *path : {"/proc/uptime", "/dev/urandom"}) number_in(path);
  std::ofstream(home + "/output.txt") << getpid();
  wrong += number_in(home + "/output.txt") != getpid();
  std::ofstream(home + "/preloaded.txt", std::ios::app) << (getenv("XLATE_READS") ? "watched\n" : "plain\n");
  puts(wrong ? "FAIL" : "PASS");
}
