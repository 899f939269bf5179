#pragma once
#include <cuda_runtime.h>

// The time that the device takes from construction to milliseconds().
class Timer {
 public:
  Timer();
  float milliseconds();

 private:
  cudaEvent_t start_, stop_;
};
