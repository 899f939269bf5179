"""SYCL ports under Intel's GPU compiler, and what else Intel's GPUs ask of them."""

import os
import re
import struct
import subprocess
from pathlib import Path

import pytest
from helpers import CASES, MAKEFILE, NOT_AS_SYCL, PROGRAMS, corpus, sampled, write, xlate

from xlate.base.locations import SUPPORT
from xlate.base.words import WITHOUT_FP64
from xlate.toolchains import find, search

INTEL = CASES / "intel"
CASE_NAMES = sorted(path.parent.name for path in INTEL.glob("*/expected.txt"))
PORTED = sorted({*PROGRAMS, "autoconf-project", "cmake-project"} - set(NOT_AS_SYCL))
# The programs whose kernels compute in double.
NEED_FP64 = set(
    """
    atomics device-printf-assert inactive-branches intrinsic-sweep math-libraries math-sweep random-numbers
    rounding-intrinsics shared-dynamic stream version-guards warp-operations barrier-objects class-hierarchies
    linear-algebra matrix-shapes recursive-generator small-numbers sparse-algebra thrust-stencils
    """.split()
)
MATH = """
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc erfcinv erfcx erfinv exp exp10
    exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2
    logb lrint lround modf nearbyint nextafter normcdf normcdfinv pow rcbrt remainder remquo rint round rsqrt scalbln
    scalbn sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc
""".split()
ONLY_WITH_SUFFIX = "fdividef norm3df norm4df rnorm3df rnorm4df rhypotf".split()
NARROW_TYPES = "sycl::half, xlate::half2, xlate::bfloat16, xlate::bfloat162, float2"
TYPES_BY_HEADER = {
    "sycl/intrinsics.h": "float",
    "sycl/atomics.h": "float, unsigned",
    "sycl/half.h": NARROW_TYPES,
    "sycl/bfloat16.h": NARROW_TYPES,
}
# Those of double, and the atomics that take a memory order, for which one call by hand stands.
LEFT_OUT = re.compile(r"double|::(d(add|sub|mul|div|rcp|sqrt)|fma)_r.$|atomic_(fetch|thread|\w+_n$)")
FLOAT64_CAPABILITY = struct.pack("<HHI", 17, 2, 10)


def port(source, tmp_path):
    done = xlate("syclify", source, "-o", tmp_path / "port")
    assert done.returncode == 0, done.stderr
    return tmp_path / "port"


def build(directory, arch, **more):
    return xlate("build", directory, "--toolchain", "sycl-dpcpp", "--arch", arch, **more)


def compiled_for(log):
    return set(re.findall(r"Build succeeded for : (\w+)", log))


@pytest.fixture(scope="module")
def without_host_code(tmp_path_factory):
    """An icpx that compiles and links device code alone, in half the time. test_sycl_corpus.py runs the host's."""
    script = """
        #!/bin/sh
        while [ "$1" != -o ]; do shift; done
        echo '__attribute__((weak)) int main(void) {}' | gcc -x c -fPIC -c - -o "$2"
    """
    host = write(tmp_path_factory.mktemp("host"), {"compiler": script}) / "compiler"
    host.chmod(0o755)
    flags = f"-fsycl-host-compiler={host} -Xclang -fsycl-unnamed-lambda -w -Wl,--unresolved-symbols=ignore-all"
    return {"XLATE_ICPX": f"{find.toolchain('sycl-dpcpp').compiler[0]} {flags}"}


@pytest.mark.parametrize("name", sampled(PORTED, ["warp-ballot", "deep-calls"]))
def test_the_corpus_compiles(name, tmp_path, without_host_code):
    """One run of the front end serves all three. ocloc stops at the first that fails, so dg2 comes last."""
    needs_host = name not in PROGRAMS or any(corpus(name).glob("*.c"))  # for configuring, or for C
    done = build(port(corpus(name), tmp_path), "pvc,bmg,dg2", env={} if needs_host else without_host_code)
    assert compiled_for(done.stderr) >= {"pvc", "bmg"}, done.stderr
    if name in NEED_FP64:
        assert done.returncode == 1 and "build failed: error: this GPU has no fp64" in done.stderr, done.stderr
        assert re.findall(r"Build failed for : (\w+)", done.stderr) == ["dg2"]
    else:
        assert done.returncode == 0 and "dg2" in compiled_for(done.stderr), done.stderr


@pytest.mark.parametrize("name", sampled(CASE_NAMES, ["hidden-double"]))
def test_a_case_builds_with_plain_make(name, tmp_path):
    """No wrapper and no xlate: only icpx and ocloc."""
    folders = Path(find.toolchain("sycl-dpcpp").compiler[0]).parent, search.installed("ocloc") or Path("/usr")
    environment = {"PATH": f"{folders[0]}:{folders[1] / 'bin'}:/usr/bin:/bin"}
    command = ["make", "-C", port(INTEL / name, tmp_path), "SYCL_TARGET=intel", "INTEL_ARCH=pvc,bmg,dg2"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, compiled_for(done.stdout + done.stderr)) == (0, {"pvc", "bmg", "dg2"}), done.stderr


@pytest.mark.parametrize("name", sampled(CASE_NAMES, ["launches"]))
def test_a_case_runs_and_no_kernel_loses_its_offset(name, tmp_path):
    """Level Zero's adapter leaves a kernel's last offset in place when DPC++ passes none."""
    words = "run", port(INTEL / name, tmp_path), "--toolchain", "sycl-dpcpp", "--device", "*:cpu", "--timeout", 300
    done = xlate(*words)
    assert (done.returncode, done.raw) == (0, (INTEL / name / "expected.txt").read_bytes()), done.stderr[-3000:]
    traced = xlate(*words, env={"SYCL_UR_TRACE": "2"}).stdout
    launches = set(re.findall(r"urEnqueueKernelLaunch\w*\(.*?hKernel = (\w+).*?pGlobalWorkOffset = (null|0x)", traced))
    assert launches and len(launches) == len({kernel for kernel, _ in launches})


@pytest.mark.exhaustive
def test_no_float_function_needs_fp64(tmp_path, sycl_rules):
    types = dict.fromkeys([*MATH, *(f"{name}f" for name in MATH), *ONLY_WITH_SUFFIX], "float")
    for name in sycl_rules.names:
        for _, rule in sycl_rules.lookup(name):
            new = rule.replacement(name) or ""
            if rule.header in TYPES_BY_HEADER and new.startswith("xlate::") and not LEFT_OUT.search(new):
                types[new] = TYPES_BY_HEADER[rule.header]
            elif re.fullmatch(r"xlate::complex::\w+f", new):
                types[new] = "float2"
    assert len(types) > 500
    calls = [f"CALL({name}, {listed})" for name, listed in sorted(types.items())]
    kernels = [f"void k{i}(char *memory) {{ {' '.join(calls[i::8])} }}" for i in range(8)]
    launches = " ".join(f"xlate::launch<{name}>(1, 1)(nullptr);" for name in ("others", *(f"k{i}" for i in range(8))))
    source = "\n".join(['#include "float_functions.h"', *kernels, f"int main() {{ {launches} }}"])
    flags = f"-fsycl -O1 -fp-model=precise -save-offload-code={tmp_path} -I{SUPPORT} -I{INTEL}"
    write(tmp_path, {"main.cpp": source, "Makefile": f"main: main.cpp\n\ticpx {flags} main.cpp -o main\n"})
    done = build(tmp_path, "dg2")
    assert done.returncode == 0, done.stderr[:3000]
    # The runtime refuses a kernel by what its SPIR-V holds, even if the GPU's compiler would optimise that away.
    modules = [path.read_bytes() for path in tmp_path.glob("*.spv")]
    assert modules and not any(FLOAT64_CAPABILITY in module for module in modules)


def test_a_build_names_the_kernels_and_the_devices(tmp_path):
    source = """
        template <class T> __global__ void scale(T *p, T by) { *p *= by; }
        template <class T, int N> __global__ void fill(T *p) { *p = *p / N; }
        namespace space { __global__ void constant(float *p) { *p *= 0.3; } }
        __device__ __noinline__ float third(float x) { return x / 3.1; }
        __global__ void caller(float *p) { *p = third(*p); }
        __global__ void innocent(float *p) { *p *= 0.3f; }
        void start(double *q) { scale<<<1, 1>>>(q, 2.0); }
        int main() {
          fill<double, 3><<<1, 1>>>(nullptr);
          space::constant<<<1, 1>>>(nullptr);
          caller<<<1, 1>>>(nullptr);
          innocent<<<1, 1>>>(nullptr);
        }
    """
    done = build(port(write(tmp_path / "a", {"main.cu": source, "Makefile": MAKEFILE}), tmp_path), "dg2")
    last = done.stderr.splitlines()[-1]
    assert done.returncode == 1 and "this GPU has no fp64" in last and "Arc A-series" in last
    assert set(re.findall("`(.*?)`", last)) == {"start", "fill<double, 3>", "space::constant", "caller"}


@pytest.mark.exhaustive
def test_a_program_explains_a_device_without_fp64(tmp_path):
    """No such device is at hand, so this throws what DPC++ does, with the words that its library has."""
    source = """
        #include "sycl/errors.h"
        int main() {
          const char *words = "Required aspect fp64 is not supported on the device";
          xlate::detail::or_stop([=] { throw sycl::exception(sycl::errc::kernel_not_supported, words); });
        }
    """
    makefile = MAKEFILE.replace("nvcc -arch=sm_70", f"icpx -fsycl -I{SUPPORT}").replace(".cu", ".cpp")
    done = xlate("run", write(tmp_path, {"main.cpp": source, "Makefile": makefile}), "--toolchain", "sycl-dpcpp")
    assert f"this device has no fp64. {WITHOUT_FP64} lack it" in done.stderr
    library = Path(find.toolchain("sycl-dpcpp").runtime_dirs[0], "libsycl.so").read_bytes()
    assert b"Required aspect " in library and b" is not supported on the device" in library


def test_ocloc_is_the_users_own_or_the_installed_one_or_missing(tmp_path):
    icpx = find.toolchain("sycl-dpcpp").compiler[0]
    project = write(tmp_path / "a", {"main.cpp": "", "Makefile": "all:\n\ticpx -fsycl -### main.cpp\n"})
    bare = {"XLATE_ICPX": icpx, "XLATE_TOOLCHAINS": str(tmp_path / "tools"), "PATH": "/usr/bin:/bin"}
    missing = build(project, "pvc", env=bare)
    assert missing.returncode == 3 and "xlate toolchain install ocloc" in missing.stderr

    write(tmp_path, {"tools/ocloc/installed": "", "tools/ocloc/bin/ocloc": "", "own/ocloc": ""})
    for path in tmp_path.glob("**/ocloc"):
        path.chmod(0o755)
    assert f'"{tmp_path}/tools/ocloc/bin/ocloc"' in build(project, "pvc", env=bare).stderr
    own = bare | {"PATH": f"{tmp_path / 'own'}{os.pathsep}{bare['PATH']}"}
    assert f'"{tmp_path}/own/ocloc"' in build(project, "bmg", env=own).stderr


def test_code_for_a_gpu_does_not_run_on_the_cpu(tmp_path):
    project = write(tmp_path, {"main.cpp": "", "Makefile": MAKEFILE})
    done = xlate("run", project, "--toolchain", "sycl-dpcpp", "--arch", "pvc", "--device", "*:cpu")
    assert done.returncode == 3 and "no device matches" in done.stderr
    assert build(project, "pvc,sm_90").returncode == 2
