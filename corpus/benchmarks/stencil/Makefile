CC = nvcc
ARCH = sm_90
CFLAGS = -std=c++17 -O3 -arch=$(ARCH)
LDFLAGS =

program = main
obj = main.o

$(program): $(obj)
	$(CC) $(CFLAGS) $(obj) -o $@ $(LDFLAGS)

%.o: %.cu
	$(CC) $(CFLAGS) -c $< -o $@

run: $(program)
	./$(program) 300 20

clean:
	rm -f $(program) $(obj)

.PHONY: run clean
