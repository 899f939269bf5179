main: main.cu
	nvcc -O1 -arch=sm_80 main.cu -o main

run: main
	./main
