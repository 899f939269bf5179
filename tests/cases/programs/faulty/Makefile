main: main.cu
	nvcc -O1 -arch=sm_70 main.cu -o main

run: main
	./main sound
