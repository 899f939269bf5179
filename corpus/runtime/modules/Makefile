all: main kernels.ptx

main: main.cu
	nvcc -std=c++17 main.cu -o main -lcuda -lnvrtc

kernels.ptx: kernels.cu
	nvcc -arch=sm_90 -ptx kernels.cu -o kernels.ptx

run: all
	./main
