demo: main.cu
	nvcc -std=c++17 main.cu -o demo
