main: main.hip other.hip
	hipcc -std=c++17 -fgpu-rdc main.hip other.hip -o main

run: main
	./main
