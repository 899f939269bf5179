"""A kernel gives the same results in loops over its block as on fibers, which the adverse schedule keeps."""

import pytest
from helpers import HIP_MAKEFILE, MAKEFILE, write, xlate
from stretch_kernels import BEFORE, IN_STRETCHES, ON_FIBERS, kernel

MAIN = """
#include <cstdio>
void show(const char *name, void (*k)(int *, int, Pair)) {
  int *out;
  gpuMallocManaged(&out, 128 * sizeof *out);
  gpuMemset(out, 0, 128 * sizeof *out);
  k<<<2, dim3(16, 4), 256>>>(out, 5, Pair{3});
  printf("%s, %d:", name, gpuDeviceSynchronize());
  for (int i = 0; i < 128; ++i) printf(" %d", out[i]);
  puts("");
}
"""


@pytest.mark.parametrize("language", ["cuda", "hip"])
def test_stretches_compute_what_fibers_do(language, tmp_path):
    bodies, hip = IN_STRETCHES | ON_FIBERS, language == "hip"
    kernels = "".join(kernel(f"k{number}", body) for number, body in enumerate(bodies.values()))
    calls = "".join(f'show("{name}", k{number});\n' for number, name in enumerate(bodies))
    source = f"{BEFORE}{kernels}{MAIN.replace('gpu', language)}int main() {{ {calls} }}\n"
    include = "#include <hip/hip_runtime.h>\n" if hip else ""
    write(tmp_path, {"main.cu": include + source, "Makefile": HIP_MAKEFILE if hip else MAKEFILE})
    loops, fibers = (
        xlate("run", tmp_path, "--toolchain", f"{language}-emu", env=env).stdout.splitlines()
        for env in (None, {"XLATE_EMU_ADVERSE": "1"})
    )
    assert len(loops) == len(bodies)
    assert loops[0].startswith("tree, 0: 2016 ")
    assert loops == fibers
