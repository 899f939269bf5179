CC = nvcc
CUDA_HOME ?= /usr/local/cuda
ARCH = sm_90
CFLAGS = -std=c++17 -O3 -arch=$(ARCH)
LDFLAGS =

program = main
obj = main.o driver.o

$(program): $(obj)
	$(CC) $(CFLAGS) $(obj) -o $@ $(LDFLAGS)

%.o: %.cu
	$(CC) $(CFLAGS) -c $< -o $@

%.o: %.c
	cc -std=c99 -g -O2 -I$(CUDA_HOME)/include -c $< -o $@

run: $(program)
	./$(program)

clean:
	rm -f $(program) $(obj)

.PHONY: run clean
