main: main.cu
	nvcc -O2 -arch=sm_90 main.cu -o main

run: main
	./main
