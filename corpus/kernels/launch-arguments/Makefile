NVCC = nvcc
ARCH = sm_90
FLAGS = -std=c++14 -O3 -arch=$(ARCH) -rdc=true -DN=4

main: main.o other.o host.o plain.o
	$(NVCC) $(FLAGS) $^ -o $@

%.o: %.cu kernels.cuh
	$(NVCC) $(FLAGS) -c $< -o $@

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@

plain.o: plain.c
	$(NVCC) $(FLAGS) -c plain.c -o $@

run: main
	./main
