main: main.cu
	nvcc -std=c++17 -O2 -arch=sm_90 main.cu -o main

run: main
	./main
