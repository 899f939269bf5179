CC = nvcc
ARCH = sm_90
CFLAGS = -std=c++17 -O3 -arch=$(ARCH)
LDFLAGS = -lcublas -lcufft

program = main
obj = main.o handleless.o fourier.o

$(program): $(obj)
	$(CC) $(CFLAGS) $(obj) -o $@ $(LDFLAGS)

%.o: %.cu
	$(CC) $(CFLAGS) -c $< -o $@

run: $(program)
	./$(program)

clean:
	rm -f $(program) $(obj)

.PHONY: run clean
