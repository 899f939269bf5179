main: main.cu
	nvcc -O3 -arch=sm_90 main.cu -o main

run: main
	./main
