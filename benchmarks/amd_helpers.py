"""Instructions and vector registers of a port's helpers on AMD, beside those of HIP's own way to do the same.

Run it after: eval "$(xlate toolchain env hip-amd)". Its argument is an architecture, by default gfx942.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import xlate

TILE = "cg::tiled_partition<32>(cg::this_thread_block())"
# Each has the ints i and n, the floats f and g, and the halves h and k.
OPERATIONS = {
    "shuffle": ("__shfl_sync(~0u, f, n)", "__shfl(f, n, 32)"),
    "shuffle down": ("__shfl_down_sync(~0u, f, 4)", "__shfl_down(f, 4, 32)"),
    "shuffle xor": ("__shfl_xor_sync(~0u, f, 4)", "__shfl_xor(f, 4, 32)"),
    "ballot": ("__ballot_sync(~0u, i > n)", "__ballot(i > n)"),
    "any": ("__any_sync(~0u, i > n)", "__any(i > n)"),
    "active mask": ("__activemask()", "__activemask()"),
    "warp barrier": ("(__syncwarp(), i)", "(__syncwarp(), i)"),
    "warp sum": ("__reduce_add_sync(~0u, i)", "__reduce_add_sync(~0ull, i)"),
    "match any": ("__match_any_sync(~0u, i)", "__match_any(i)"),
    "tile shuffle": (f"{TILE}.shfl_down(f, 4)", f"{TILE}.shfl_down(f, 4)"),
    "tile ballot": (f"{TILE}.ballot(i > n)", f"{TILE}.ballot(i > n)"),
    "tile barrier": (f"({TILE}.sync(), i)", f"({TILE}.sync(), i)"),
    "coalesced rank": ("cg::coalesced_threads().thread_rank()", "cg::coalesced_threads().thread_rank()"),
    "popc, ffs": ("__popc(i) + __ffs(n)", "__popc(i) + __ffs(n)"),
    "umul24": ("__umul24(i, n)", "__umul24(i, n)"),
    "dp4a": ("__dp4a(i, n, 1)", "__builtin_amdgcn_sdot4(i, n, 1, false)"),
    "min": ("min(f, g) + min(f, i)", "min(f, g) + min(f, float(i))"),
    "fast exp": ("__expf(f)", "__expf(f)"),
    "add, rounded": ("__fadd_rn(f, g)", "__fadd_rn(f, g)"),
    "saturate": ("__saturatef(f)", "__saturatef(f)"),
    "float to half": ("__float2half_rn(f)", "__float2half_rn(f)"),
    "half to int": ("__half2int_rn(h)", "__half2int_rn(h)"),
    "half fma": ("__hfma(h, k, h)", "__hfma(h, k, h)"),
    "half max": ("__hmax(h, k)", "__hmax(h, k)"),
}
KERNEL = """extern "C" __global__ void kernel{number}(void *out, int *ints, float *floats, __half *halves) {{
  const int t = threadIdx.x, i = ints[t], n = ints[t + 64];
  const float f = floats[t], g = floats[t + 64];
  const __half h = halves[t], k = halves[t + 64];
  auto result = {operation};
  static_cast<decltype(result) *>(out)[t] = result;
}}
"""
HEADERS = (
    ("cuda_fp16.h", "cooperative_groups.h"),
    ("hip/hip_runtime.h", "hip/hip_fp16.h", "hip/hip_cooperative_groups.h"),
)


def source(side: int) -> str:
    """CUDA's for 0, and HIP's for 1."""
    lines = [*(f"#include <{name}>" for name in HEADERS[side]), "namespace cg = cooperative_groups;"]
    kernels = (KERNEL.format(number=number, operation=pair[side]) for number, pair in enumerate(OPERATIONS.values()))
    return "\n".join([*lines, *kernels])


def costs(file: Path, arch: str) -> list[str]:
    """Those of each kernel. An instruction in a loop counts once."""
    command = ["hipcc", "-x", "hip", "-O3", "-w", f"--offload-arch={arch}", "--cuda-device-only", "-S", "-o", "-"]
    assembly = subprocess.run([*command, str(file)], check=True, stdout=subprocess.PIPE, text=True).stdout
    found = []
    for body in re.split(r"(?m)^kernel\d+:", assembly)[1:]:
        code, _, notes = body.partition(".amdhsa_kernel")
        instructions = re.findall(r"(?m)^\t(?!s_nop|s_waitcnt|s_delay)[a-z]\w+", code)
        registers = re.findall(r"NumVgprs: (\d+)", notes)[0]
        found.append(f"{len(instructions)} | {registers}")
    return found


def main() -> None:
    arch = sys.argv[1] if len(sys.argv) > 1 else "gfx942"
    with tempfile.TemporaryDirectory() as directory:
        original, port, native = (Path(directory, name) for name in ("original", "port", "native.hip"))
        original.mkdir()
        (original / "main.cu").write_text(source(0))
        native.write_text(source(1))
        xlate.translate(original, port, target="hip")
        print("| Operation | Port: instructions | Registers | HIP: instructions | Registers |\n|---|--:|--:|--:|--:|")
        for name, ours, own in zip(OPERATIONS, costs(port / "main.cu", arch), costs(native, arch), strict=True):
            print(f"| {name} | {ours} | {own} |")


if __name__ == "__main__":
    main()
