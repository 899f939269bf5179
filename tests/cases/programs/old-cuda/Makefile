SM ?= 35

main: main.cu reads.cuh
	nvcc -arch=sm_$(SM) -gencode arch=compute_20,code=sm_20 main.cu -o main
