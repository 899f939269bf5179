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
        ("-Xcompiler -ffast-math,-fPIC,-O0", "-Xarch_host -ffast-math -fPIC -Xarch_host -O0"),
        ("-Xcompiler=-march=native,-fsanitize=address", "-march=native -Xarch_host -fsanitize=address"),
        ("-include a.cuh --pre-include b.cuh -include c.h", "--include=a.cuh --include=b.cuh -include c.h"),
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
        ("$^", "$(filter-out %.o %.a %.so,$^) -x none $(filter %.o %.a %.so,$^)"),
        ("a.cu b.o c.cu d.c e.so", "a.cu -x none b.o -x hip c.cu -x c d.c -x none e.so"),
        ("a.cu -Xlinker b.a -MT c.o", "a.cu -Xlinker b.a -MT c.o"),
        ("a.c -x cu", "-x hip a.c -x hip"),
    ],
)
def test_objects_after_a_source(inputs, expected, hipify):
    port = hipify({"Makefile": f"OBJECTS = b.o\na: a.cu $(OBJECTS)\n\tnvcc {inputs} -o $@\n"})
    assert body(port).endswith(f"\thipcc $(HIP_FLAGS) {expected} -o $@\n")


@pytest.mark.parametrize(
    "options",
    ['-Xcompiler "-Wall $(HOST)"', "$(addprefix -Xcompiler ,-Wall -Ofast)", "-forward-unknown-to-host-compiler -Ofast"],
)
def test_host_flags_that_cannot_be_marked_are_undone_for_kernels(options, hipify):
    text = hipify({"Makefile": f"F = {options}\na:\n\tnvcc $(F) b.cu\n"}).files["Makefile"]
    assert "HIP_KERNEL_FLAGS ?= -Xarch_device -fno-fast-math -Xarch_device -O3 -Xarch_device -ffp-contract=fast" in text
    assert text.endswith("b.cu $(HIP_KERNEL_FLAGS)\n")


def test_kernels_stay_optimised_when_host_code_is_not(hipify):
    assert " -O3 " in hipify({"Makefile": "a:\n\tnvcc -Xcompiler -O0 a.cu\n"}).files["Makefile"].partition("\n\n")[0]


@pytest.mark.parametrize(
    ("rule", "ending"),
    [
        ("%.o: %.c\n\t$(CC) $(CFLAGS) -c $<", "-c $< -std=gnu17"),
        (".c.o:\n\t$(CC) $(CFLAGS) -c $<", "-c $< -std=gnu17"),
        (
            "$(A:.c=.o): %.o: %.c b.cu | c\n\t$(CC) $(CFLAGS) -Xcompiler -std=c99 -c $< # note",
            "$< -std=c99 # note\n\nCOMPILE.c += -std=gnu17",
        ),
        ("%.o: %.c\n\t$(CC) -c $<", "-c $<"),
        ("%.o: %.c\n\t$(CC) $(CFLAGS) -x cu -c $<", "-x hip -c $<"),
        ("%.o: %.cu\n\t$(CC) $(CFLAGS) -c $<", "-c $<\n\nCOMPILE.c += -std=gnu17"),
    ],
)
def test_c_files_get_no_cxx_standard(rule, ending, hipify):
    port = hipify({"Makefile": f"CC = nvcc\nCFLAGS = -std=c++17\n{rule}\n", "a.c": ""})
    assert port.files["Makefile"].endswith(ending + "\n")


@pytest.mark.parametrize(
    ("header", "standard"), [("thrust/sort.h", "c++17"), ("cub/cub.cuh", "c++17"), ("cuda_fp16.h", "c++14")]
)
def test_rocprim_gets_cxx17(header, standard, hipify):
    cmake = 'project(a CUDA)\nset(CMAKE_CUDA_FLAGS "--std c++14")\n'
    files = {"Makefile": "a:\n\tnvcc -std=c++14 a.cu\n", "CMakeLists.txt": cmake, "a.cu": f"#include <{header}>\n"}
    port = hipify(files)
    assert f"-std={standard}" in port.files["Makefile"] and f"-std={standard}" in port.files["CMakeLists.txt"]


def test_other_commands_keep_their_flags(hipify):
    assert "\tgzip -dc data.gz\n" in hipify({"Makefile": "a:\n\tnvcc -dc a.cu\n\tgzip -dc data.gz\n"}).files["Makefile"]


def test_makefile_without_cuda_is_unchanged(hipify):
    text = "CFLAGS = -O2\na:\n\t$(CC) $(CFLAGS) -c a.c\n"
    assert hipify({"Makefile": text}).files["Makefile"] == text


def test_a_flag_that_is_dropped_gets_a_caveat(hipify):
    assert hipify({"Makefile": "a:\n\tnvcc -maxrregcount=32 a.cu\n"}).codes == ["X204"]


def test_a_dialect_of_cxx_goes_back_to_nvcc_as_its_standard():
    assert flags.clang_to_nvcc(["-std=gnu++20", "a.hip"]) == ["-std=c++20", "a.hip"]


def test_a_comma_in_a_definition_is_escaped_for_nvcc():
    assert flags.clang_to_nvcc(["-DSIZES=1,2"]) == ["-DSIZES=1\\,2"]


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
