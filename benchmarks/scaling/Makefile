main: main.cu
	nvcc -O2 main.cu -o main
