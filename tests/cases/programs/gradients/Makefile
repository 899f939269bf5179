main: main.cu
	nvcc -arch=sm_90 main.cu -o main -lcublas -lcublasLt

run: main
	./main
