main: main.cu
	nvcc -arch=sm_70 main.cu -o main

run: main
	./main 3
