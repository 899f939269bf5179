"""hip-amd-cpu runs what AMD's compiler makes of a port, as AMD's GPUs would."""

import shutil

import pytest
from helpers import (
    CASES,
    HIP_MAKEFILE,
    MAKEFILE,
    PROGRAMS,
    assert_prints_expected,
    corpus,
    sampled,
    tiny,
    verify,
    write,
    xlate,
)

TOOLCHAIN = ("--toolchain", "hip-amd-cpu")
BY_DEFAULT = {"XLATE_HIP_ON_CPU": ""}
# hipRAND has other numbers than cuRAND, and hipBLAS other codes for its errors.
LIKE_THE_GPU = sorted(set(PROGRAMS) - {"math-libraries", "random-numbers", "recursive-generator"})
SAMPLE = {
    "gfx90a": """
        barrier-objects cub-primitives divergent-barriers graph-shapes matrix-shapes modules sparse-algebra
        texture-objects warp-operations
    """.split(),
    "gfx1100": ["grid-barrier"],
    "gfx942": ["texture-references"],
}
HARDWARE = """\
visits: 9 9
beyond the bounds: hipErrorLaunchFailure
   -4|ab |   2.50|1099511627776%|z ff 0.5 1 2 3
assertion: hipErrorLaunchFailure
"""


def hip_program(kernel):
    source = f"""\
        #include <hip/hip_runtime.h>
        #include <cstdio>
        __global__ void k(unsigned *out) {{ {kernel} }}
        int main() {{
          unsigned *out, got[64];
          (void)hipMalloc(&out, sizeof got);
          k<<<1, 64>>>(out);
          (void)hipMemcpy(got, out, sizeof got, hipMemcpyDeviceToHost);
          printf("result %u %u\\n", got[0], got[63]);
        }}
        """
    return {"main.cu": source, "Makefile": HIP_MAKEFILE}


@pytest.mark.parametrize(
    ("arch", "name"),
    [
        pytest.param(arch, *each.values, marks=each.marks)
        for arch, always in SAMPLE.items()
        for each in sampled(LIKE_THE_GPU, always)
    ],
)
def test_port_prints_what_the_gpu_did(arch, name, tmp_path):
    assert xlate("hipify", corpus(name), "-o", tmp_path / name).returncode == 0
    assert_prints_expected(xlate("run", tmp_path / name, *TOOLCHAIN, "--arch", arch), name)


@pytest.mark.parametrize(
    ("arch", "lanes"), [("gfx90a", 64), ("gfx1100", 32), pytest.param("gfx942", 64, marks=pytest.mark.exhaustive)]
)
def test_kernels_behave_as_on_the_gpu(arch, lanes):
    done = xlate("run", CASES / "amd-on-cpu", *TOOLCHAIN, "--arch", arch)
    assert done.stdout == f"{arch} has {lanes} lanes\n{HARDWARE}", done.stderr
    assert "Device-side assertion `value == 1' failed" in done.stderr
    lacking = xlate("run", CASES / "amd-on-cpu", *TOOLCHAIN, "--arch", arch, "--", "share")
    assert lacking.returncode != 0 and "hip-amd-cpu lacks hipIpcGetMemHandle" in lacking.stderr


def test_code_that_is_not_optimised_runs_too(tmp_path):
    files = hip_program("out[threadIdx.x] = threadIdx.x % 2 ? __popcll(__ballot(1)) : __shfl(threadIdx.x, 6);")
    write(tmp_path, files | {"Makefile": HIP_MAKEFILE.replace("hipcc", "hipcc -O0 -g")})
    done = xlate("run", tmp_path, *TOOLCHAIN)
    assert done.stdout == "result 6 32\n", done.stderr


def test_the_hosts_compiler_may_link(tmp_path):
    makefile = "main: main.cu\n\thipcc -c main.cu\n\tg++ main.o -lhipblas -lamdhip64 -o main\n"
    done = xlate("run", write(tmp_path, hip_program("out[threadIdx.x] = 5;") | {"Makefile": makefile}), *TOOLCHAIN)
    assert done.stdout == "result 5 5\n", done.stderr


def test_all_lanes_read_a_struct_before_any_writes_it(tmp_path):
    kernel = """struct Three { unsigned v[3]; }; __shared__ Three s[64]; const unsigned t = threadIdx.x;
        s[t] = {{t, t, t}}; __syncthreads(); s[(t + gridDim.x) % 64] = s[t]; __syncthreads(); out[t] = s[t].v[t % 3];"""
    done = xlate("run", write(tmp_path, hip_program(kernel)), *TOOLCHAIN)
    assert done.stdout == "result 63 62\n", done.stderr


def test_lockstep_may_extend_to_global_memory(tmp_path):
    files = hip_program("out[threadIdx.x] = threadIdx.x; out[threadIdx.x] = out[(threadIdx.x + gridDim.x) % 64];")
    done = xlate("run", write(tmp_path, files | {"xlate.toml": "lockstep = true"}), *TOOLCHAIN)
    assert done.stdout == "result 1 0\n", done.stderr


@pytest.mark.parametrize(
    ("kernel", "named"),
    [
        ("out[0] = __builtin_amdgcn_lerp(out[1], out[2], 0);", "hip-amd-cpu lacks llvm.amdgcn.lerp"),
        ('asm volatile("v_mov_b32 %0, 1" : "=v"(out[0]));', "hip-amd-cpu lacks the assembly `v_mov_b32"),
        ("__shared__ unsigned all[20000]; all[out[0]] = 1; out[1] = all[out[2]];", "local memory"),
    ],
    ids=["intrinsic", "assembly", "what AMD's back end refuses"],
)
def test_what_cannot_run_is_named(kernel, named, tmp_path):
    done = xlate("build", write(tmp_path, hip_program(kernel)), *TOOLCHAIN)
    assert done.returncode == 1 and named in done.stderr


def test_a_ballot_in_32_bits_is_a_mismatch(tmp_path):
    port = hip_program("unsigned votes = __ballot(threadIdx.x % 32 < threadIdx.x / 32 + 1); out[threadIdx.x] = votes;")
    cuda = port["main.cu"].replace("hip/hip_", "cuda_").replace("hipM", "cudaM").replace("ballot(", "ballot_sync(~0u, ")
    write(tmp_path / "original", {"main.cu": cuda, "Makefile": MAKEFILE})
    given = tmp_path / "original", "--port", write(tmp_path / "port", port), "--repeat", "0"
    status, result = verify(*given, env=BY_DEFAULT)
    assert (status, result["verdict"], result["port"]["toolchain"]) == (1, "mismatch", "hip-amd-cpu")
    status, result = verify(*given, "--wave", "32", env=BY_DEFAULT)
    assert (status, result["verdict"], result["port"]["toolchain"]) == (0, "match", "hip-amd-cpu")
    assert "device data" in result["reason"] and "AMD's code" not in result["reason"]


def test_a_port_that_needs_a_lacking_intrinsic_is_not_blamed(tmp_path):
    write(tmp_path, tiny("original"))
    port = write(tmp_path / "port", hip_program("out[0] = __builtin_amdgcn_lerp(out[1], out[2], 0);"))
    _, result = verify(tmp_path / "original", "--port", port, *TOOLCHAIN, "--no-data-check")
    assert (result["verdict"], result["reason"]) == ("unsupported", "hip-amd-cpu lacks llvm.amdgcn.lerp")


def test_without_rocm_the_verdict_says_that_amds_code_was_not_run(tmp_path):
    broken = BY_DEFAULT | {"XLATE_HIPCC": shutil.which("false")}
    status, result = verify(write(tmp_path, tiny("original")) / "original", "--repeat", "0", env=broken)
    assert (status, result["port"]["toolchain"]) == (0, "hip-emu")
    assert result["reason"].endswith("; AMD's code was not run")


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--arch", "gfx90a,gfx942"], "takes one name"), (["--arch", "gfx90a", "--wave", "32"], "have 64 lanes")],
)
def test_the_architecture_is_one_and_decides_the_width(options, message, tmp_path):
    done = xlate("build", write(tmp_path, hip_program("")), *TOOLCHAIN, *options)
    assert done.returncode == 2 and message in done.stderr
