"""What `hipify` makes of Makefiles."""

import pytest

from xlate.project.builds import flags


def body(port):
    return port.files["Makefile"].partition("\n\n")[2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("-arch=sm_70 -O3", "--offload-arch=$(HIP_ARCH) -O3"),
        ("-arch sm_70 -gencode arch=compute_80,code=sm_80", "--offload-arch=$(HIP_ARCH)"),
        ("-Xcompiler -Wall,-fopenmp", "-Wall -fopenmp"),
        ('-Xcompiler "-Wall -O2" --compiler-options=-fPIC', "-Wall -O2 -fPIC"),
        ("$(addprefix -Xcompiler ,$(HOST))", "$(HOST)"),
        ("--fmad=false --expt-relaxed-constexpr -G", "-ffp-contract=off -g"),
        ("-x cu --std c++14 -ccbin g++", "-x hip -std=c++14"),
        ("-lcublas -lcurand -lcufft -lcusparse -lcusolver", "-lhipblas -lhiprand -lhipfft -lhipsparse -lhipsolver"),
        ("-L/usr/local/cuda/lib64 -lcudart", "-L$(ROCM_PATH)/lib -lamdhip64"),
        ("-O3 # -use_fast_math", "-O3 # -use_fast_math"),
    ],
)
def test_flags(before, after, hipify):
    port = hipify({"Makefile": f"OPTIONS = {before}\nall:\n\tnvcc $(OPTIONS) a.cu\n"})
    assert body(port) == f"OPTIONS = {after}\nall:\n\thipcc $(HIP_FLAGS) $(OPTIONS) a.cu\n"


def test_architecture_variable_stays_overridable(hipify):
    port = hipify({"Makefile": "ARCH = sm_60\nCC = $(HOME)/cuda/bin/nvcc\na:\n\t$(CC) -arch=$(ARCH) a.cu\n"})
    assert port.files["Makefile"].startswith("HIP_ARCH ?= gfx90a\n")
    assert body(port) == "ARCH = $(HIP_ARCH)\nCC = hipcc\na:\n\t$(CC) $(HIP_FLAGS) --offload-arch=$(ARCH) a.cu\n"


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ("$(OBJECTS) a.cu", "$(OBJECTS) a.cu"),
        ("$< $(OBJECTS) c.a", "$< -x none $(OBJECTS) c.a"),
        ("$^", "$(filter-out %.o %.a,$^) -x none $(filter %.o %.a,$^)"),
    ],
)
def test_objects_after_a_source(inputs, expected, hipify):
    port = hipify({"Makefile": f"OBJECTS = b.o\na: a.cu $(OBJECTS)\n\tnvcc {inputs} -o $@\n"})
    assert body(port).endswith(f"\thipcc $(HIP_FLAGS) {expected} -o $@\n")


def test_other_commands_keep_their_flags(hipify):
    assert "\tgzip -dc data.gz\n" in hipify({"Makefile": "a:\n\tnvcc -dc a.cu\n\tgzip -dc data.gz\n"}).files["Makefile"]


def test_makefile_without_cuda_is_unchanged(hipify):
    text = "CFLAGS = -O2\na:\n\t$(CC) $(CFLAGS) -c a.c\n"
    assert hipify({"Makefile": text}).files["Makefile"] == text


@pytest.mark.parametrize(("flag", "code"), [("-maxrregcount=32", "X204"), ("-ptx", "X105")])
def test_flag_diagnostics(flag, code, hipify):
    assert hipify({"Makefile": f"a:\n\tnvcc {flag} a.cu\n"}).codes == [code]


def test_hipcc_flags_go_back_to_nvcc():
    words = flags.nvcc_to_clang(["--use_fast_math", "-dc", "-Xcompiler", "-Wall", "-arch=sm_60", "a.cu"])
    assert flags.clang_to_nvcc(words) == [
        "--use_fast_math",
        "--ftz=true",
        "--prec-div=false",
        "-rdc=true",
        "-c",
        "-Xcompiler",
        "-Wall",
        "a.cu",
    ]
