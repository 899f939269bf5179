#pragma once

__global__ void reverse_there(int *p);
__device__ int swapped(int v);
void fill_there(int *p);
void show(const char *tag, const int *device);
extern "C" int from_c(void);
