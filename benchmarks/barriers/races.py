"""Checks that generated kernels are defined: they have no data race, and their threads wait at the same barriers.

Each kernel runs on threads of the host's under g++'s ThreadSanitizer, without xlate. Exits with 1 if one is not.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import generator
from generator import Kernel

PER_FILE = 100


class UndefinedKernelError(Exception):
    pass


def count_uneven(kernels: Sequence[Kernel], directory: Path) -> int:
    """How many of the kernels have a barrier that some of a block's threads miss."""
    runs = [f"  run({each.number}, {each.name}, {{{each.shape[0]}, {each.shape[1]}}});" for each in kernels]
    source = ['#include "threads.h"', *(each.source for each in kernels), "int main() {", *runs, "}", ""]
    (directory / "main.cpp").write_text("\n".join(source))
    include = f"-I{Path(__file__).resolve().parent}"
    subprocess.run(["g++", "-std=c++17", "-fsanitize=thread", include, "main.cpp"], cwd=directory, check=True)
    # ThreadSanitizer needs addresses that are not randomised.
    command, options = ["setarch", "-R", "./a.out"], {"TSAN_OPTIONS": "halt_on_error=1"}
    run = subprocess.run(command, cwd=directory, env=os.environ | options, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise UndefinedKernelError(run.stderr)
    return sum(line.endswith(" 1") for line in run.stdout.splitlines())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=500, help="how many kernels (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    kernels = [generator.kernel(options.seed, number) for number in range(options.kernels)]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            files = (kernels[start : start + PER_FILE] for start in range(0, len(kernels), PER_FILE))
            uneven = sum(count_uneven(each, Path(scratch)) for each in files)
        except (UndefinedKernelError, subprocess.CalledProcessError, OSError) as error:
            print(error, file=sys.stderr)
            return 1
    print(f"{len(kernels)} kernels are defined. In {uneven}, some threads miss a barrier.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
