NVCC = nvcc
ARCH = sm_90
FLAGS = -std=c++17 -O3 -arch=$(ARCH)

canary: main.o
	$(NVCC) $(FLAGS) main.o -o $@

main.o: main.cu
	$(NVCC) $(FLAGS) -c main.cu -o $@

run: canary
	./canary
