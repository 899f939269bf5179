HIP_ARCH ?= gfx90a
HIP_FLAGS ?= -Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -fno-strict-aliasing -Wno-unused-result -Wno-unused-value

main: main.cu
	hipcc $(HIP_FLAGS) --offload-arch=$(HIP_ARCH) main.cu -o main

run: main
	./main 3
