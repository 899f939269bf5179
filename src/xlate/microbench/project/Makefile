main: main.cu
	nvcc -O2 -std=c++17 -arch=sm_70 main.cu -o main

run: main
	./main
