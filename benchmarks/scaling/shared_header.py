"""CPU seconds of `xlate scan` on 5 and on 50 small programs that include one header of 2,000 functions."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTION = """__host__ __device__ inline float step{number}(float x, float y) {{
  return x > y ? fmaxf(x, {number}.f) : sqrtf(x * x + y * y);
}}
"""
PROGRAM = """#include "../../common/steps.cuh"
__global__ void apply(float *p) {{ p[threadIdx.x] = step{number}(p[0], 2.f); }}
int main() {{
  float *p;
  cudaMalloc(&p, 256);
  apply<<<1, 64>>>(p);
  return cudaDeviceSynchronize();
}}
"""


def write_suite(root: Path, programs: int) -> list[Path]:
    (root / "common").mkdir()
    (root / "common/steps.cuh").write_text("".join(FUNCTION.format(number=number) for number in range(2000)))
    directories = [root / "src" / f"program{number}" for number in range(programs)]
    for number, directory in enumerate(directories):
        directory.mkdir(parents=True)
        (directory / "main.cu").write_text(PROGRAM.format(number=number))
        (directory / "Makefile").write_text("main: main.cu\n\tnvcc -o main main.cu\n")
    return directories


def seconds(programs: list[Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "xlate", "scan", "-j1", *programs], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        programs = write_suite(Path(directory), 50)
        rounds = [(seconds(programs[:5]), seconds(programs)) for _ in range(3)]
    few, many = map(min, zip(*rounds, strict=True))
    print(f"5 programs: {few:.2f} s; 50 programs: {many:.2f} s; ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
