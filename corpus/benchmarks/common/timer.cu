#include "timer.h"

Timer::Timer() {
  cudaEventCreate(&start_);
  cudaEventCreate(&stop_);
  cudaEventRecord(start_);
}

float Timer::milliseconds() {
  float elapsed = 0;
  cudaEventRecord(stop_);
  cudaEventSynchronize(stop_);
  cudaEventElapsedTime(&elapsed, start_, stop_);
  return elapsed;
}
