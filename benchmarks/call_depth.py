"""CPU seconds of `xlate syclify` against the depth of a chain of device calls.

The innermost function has a barrier, a thread index and a `__constant__` variable, which concern every caller.
Exits with 1 if the time grows faster than the depth.
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

from speed import OWN, measure

from xlate.report.text import columns

# Of time against depth: 1 is linear and 2 is quadratic. The rest allows for noise.
LARGEST_EXPONENT = 1.3


def call_chain(depth: int) -> str:
    """A program whose kernel reaches a barrier through `depth` calls."""
    lines = [
        "#include <cuda_runtime.h>",
        "__constant__ float c;",
        "__device__ float f0(float x) { __syncthreads(); return x * c + threadIdx.x; }",
        *(f"__device__ float f{level}(float x) {{ return f{level - 1}(x) + 1; }}" for level in range(1, depth)),
        f"__global__ void k(float *a, int n) {{ if (threadIdx.x < n) a[0] = f{depth - 1}(1); }}",
        "int main() { float *d; cudaMalloc(&d, 256); k<<<1, 64>>>(d, 64); cudaDeviceSynchronize(); }",
    ]
    return "\n".join(lines) + "\n"


def cpu_seconds(depth: int, rounds: int) -> float:
    """The least of `rounds` translations."""
    with tempfile.TemporaryDirectory() as directory:
        project = Path(directory, "chain")
        project.mkdir()
        (project / "main.cu").write_text(call_chain(depth))
        return min(measure("syclify", OWN["syclify"], project).cpu for _ in range(rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("depths", nargs="*", type=int, default=[100, 200, 400, 800, 1600], metavar="DEPTH")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    depths = sorted(set(given.depths))
    if len(depths) < 2 or depths[0] < 2 or given.rounds < 1:
        parser.error("give two or more depths above 1, and at least one round")
    start = cpu_seconds(1, given.rounds)
    added = {depth: cpu_seconds(depth, given.rounds) - start for depth in depths}
    rows = [(depth, f"{start + added[depth]:.2f}", f"{1000 * added[depth] / depth:.2f}") for depth in depths]
    print(columns(("depth", "CPU s", "ms a level"), [(1, f"{start:.2f}", ""), *rows]), end="")
    shallow, deep = depths[0], depths[-1]
    if min(added.values()) <= 0:
        sys.exit("Starting xlate takes as long as the smallest chain. Give larger depths.")
    exponent = math.log(added[deep] / added[shallow]) / math.log(deep / shallow)
    print(f"From {shallow} to {deep}, the time beyond that of depth 1 grows as depth^{exponent:.2f}.")
    if exponent > LARGEST_EXPONENT:
        sys.exit(1)


if __name__ == "__main__":
    main()
