"""The PTX of SYCL ports has the instructions that nvcc's has, where a helper or a flag decides that."""

import re
import subprocess

import pytest
from helpers import write, xlate

from xlate.toolchains import find

# A kernel's body, what its PTX has, and what it lacks.
KERNELS = {
    "copy": ("float4 v = ((float4 *)f)[t]; v.x += 1; ((float4 *)f)[t + n] = v;", r"st.global.v(4.b32|2.b64)", ".local"),
    "shuffle": ("f[t] = __shfl_down_sync(~0u, f[t], 4);", "shfl.sync.down", "laneid"),
    "warp_sum": ("i[t] = __reduce_add_sync(~0u, i[t]);", "redux.sync.add", "shfl"),
    "read_only": ("f[t] = __ldg(f + n);", "ld.global.nc", "call"),
    "fence": ("f[t] = 1; __threadfence(); i[t] = 1;", "membar.gl", "call"),
    "rounding": ("i[t] = __float2int_ru(__fadd_rd(f[t], f[n]));", "add.rm.f32", "bra"),
    "magnitude": ("f[t] = fabsf(f[t]);", "abs.f32", "selp"),
    "nearest": ("d[t] = nearbyint(d[t]);", "cvt.rni.f64", "f32"),
    "pairs": ("h[t] = __hfma2(h[t], h[n], h[0]);", "fma.rn.f16x2", "f32"),
    "unfused": ("h[t].x = __hadd_rn(__hmul_rn(h[t].x, h[n].x), h[n].y);", "mul.rn.f16", "fma"),
    "fast_sine": ("f[t] = sinf(f[t]);", "sin.approx", "bra"),
    "sample": ("f[t] = tex2D<float>((cudaTextureObject_t)d, t, n);", "tex.2d", "cvt.rmi"),
    "local_apart": (
        "__shared__ float s[64]; s[t] = n; __syncthreads(); for (int k = 0; k < 8; ++k) f[t] += s[k];",
        "st.global",
        r"(?s)st.global.*st.global",
    ),
    "stride": (
        "float s = 0; for (int k = t; k < i[0]; k += n) s += f[k]; f[t] = s;",
        r"(?s)(ld.global.*){5}",
        ".local",
    ),
}


@pytest.fixture(scope="module")
def ptx(tmp_path_factory):
    """That of each kernel, by its name."""
    root = tmp_path_factory.mktemp("nvidia")
    head = "(float *f, int *i, double *d, __half2 *h, int n) { const int t = threadIdx.x;"
    kernels = "".join(f"__global__ void k_{name}{head} {body} }}\n" for name, (body, *_) in KERNELS.items())
    launches = "".join(f"k_{name}<<<1, 64>>>(0, 0, 0, 0, 0);\n" for name in KERNELS)
    source = f"#include <cuda_fp16.h>\n{kernels}int main() {{\n{launches}}}\n"
    project = write(root / "cuda", {"main.cu": source, "Makefile": "main:\n\tnvcc $(MORE) --use_fast_math main.cu\n"})
    xlate("syclify", project, "-o", root / "port")
    toolchain = find.toolchain("sycl-dpcpp", "sm_90")
    more = f"MORE={toolchain.target_flags[-1]} -save-offload-code={root}"
    script = f'PATH={toolchain.compiler[0].rpartition("/")[0]}:$PATH make SYCL_TARGET=nvidia "{more}"'
    subprocess.run(["sh", "-c", script], cwd=root / "port", check=True)
    parts = re.split(r"\.entry |\.func ", "".join(path.read_text() for path in root.glob("*.s")))
    heads = {re.search(r"\dk_([a-z_]+)P|$", part.partition("\n")[0])[1]: part for part in reversed(parts)}
    return {name: re.sub(r"_Z\w+|//.*", "", part) for name, part in heads.items()}


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_has_nvidias_instruction(name, ptx):
    _, wanted, unwanted = KERNELS[name]
    code = ptx[name].replace(".ftz", "")
    assert re.search(wanted, code) and not re.search(unwanted, code)
