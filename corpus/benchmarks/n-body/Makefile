CC = nvcc
ARCH = sm_90
COMMON = ../common
CFLAGS = -std=c++17 -O3 -arch=$(ARCH) -I$(COMMON)
LDFLAGS =

program = main
obj = main.o timer.o

$(program): $(obj)
	$(CC) $(CFLAGS) $(obj) -o $@ $(LDFLAGS)

%.o: %.cu
	$(CC) $(CFLAGS) -c $< -o $@

timer.o: $(COMMON)/timer.cu $(COMMON)/timer.h
	$(CC) $(CFLAGS) -c $< -o $@

run: $(program)
	./$(program) 1000 5

clean:
	rm -f $(program) $(obj)

.PHONY: run clean
