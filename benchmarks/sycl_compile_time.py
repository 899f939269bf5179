"""CPU seconds that icpx needs for a small port, over those for the same program in bare SYCL, with the same flags.

Run it after: eval "$(xlate toolchain env sycl)"
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MAKEFILE = "main: main.cu\n\tnvcc -O3 -o main main.cu\n"
CUDA = """#include <cstdio>
__global__ void scale(float *data, float by) { data[blockIdx.x * blockDim.x + threadIdx.x] *= by; }
int main() {
  float host[256] = {1}, *data;
  cudaMalloc(&data, sizeof host);
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  scale<<<4, 64>>>(data, 2);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(data);
  printf("%g\\n", host[0]);
}
"""
BARE = """#include <cstdio>
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  float host[256] = {1}, *data = sycl::malloc_device<float>(256, q);
  q.memcpy(data, host, sizeof host);
  q.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) { data[item.get_global_id(0)] *= 2; });
  q.memcpy(host, data, sizeof host).wait();
  sycl::free(data, q);
  printf("%g\\n", host[0]);
}
"""


def seconds(project: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["make", "-sB", "-C", project], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        original, port, bare = (Path(directory, name) for name in ("original", "port", "bare"))
        original.mkdir()
        (original / "Makefile").write_text(MAKEFILE)
        (original / "main.cu").write_text(CUDA)
        subprocess.run(
            [sys.executable, "-m", "xlate", "syclify", original, "-o", port], check=True, capture_output=True
        )
        shutil.copytree(port, bare)
        (bare / "main.cpp").write_text(BARE)
        rounds = [(seconds(bare), seconds(port)) for _ in range(3)]
    plain, ported = map(min, zip(*rounds, strict=True))
    print(f"bare SYCL: {plain:.2f} s; the port: {ported:.2f} s; ratio {ported / plain:.2f}")


if __name__ == "__main__":
    main()
