"""Whole Makefiles, before and after `hipify` and `syclify`."""

from dataclasses import dataclass, field

import pytest
from helpers import dedented


@dataclass(frozen=True)
class Makefile:
    """An original and its ports, which leave out the variables that xlate defines first."""

    cuda: str
    hip: str
    sycl: str
    findings: dict = field(default_factory=dict)
    """The line and code of each diagnostic, by target."""


MAKEFILES = {
    "one command": Makefile(
        """
        main: main.cu
        \tnvcc -O3 -arch=sm_70 main.cu -o main
        """,
        """
        main: main.cu
        \thipcc $(HIP_FLAGS) -O3 --offload-arch=$(HIP_ARCH) main.cu -o main
        """,
        """
        main: main.cpp
        \ticpx $(SYCL_FLAGS) -O3 main.cpp -o main
        """,
    ),
    "variables and a pattern rule": Makefile(
        """
        CC = nvcc
        ARCH = sm_60
        CFLAGS := -std=c++14 -Xcompiler -Wall -arch=$(ARCH)
        main: main.o
        \t$(CC) $(CFLAGS) $^ -o $@
        %.o: %.cu
        \t$(CC) $(CFLAGS) -c $< -o $@
        """,
        """
        CC = hipcc
        ARCH = $(HIP_ARCH)
        CFLAGS := -std=c++14 -Wall --offload-arch=$(ARCH)
        main: main.o
        \t$(CC) $(HIP_FLAGS) $(CFLAGS) $^ -o $@
        %.o: %.cu
        \t$(CC) $(HIP_FLAGS) $(CFLAGS) -c $< -o $@
        """,
        """
        CC = icpx
        ARCH = sm_60
        CFLAGS := -std=c++17 -Wall
        main: main.o
        \t$(CC) $(SYCL_FLAGS) $(CFLAGS) $^ -o $@
        %.o: %.cpp
        \t$(CC) $(SYCL_FLAGS) $(CFLAGS) -c $< -o $@
        """,
    ),
    "the toolkit's paths": Makefile(
        """
        CUDA_HOME ?= /usr/local/cuda
        NVCC = $(CUDA_HOME)/bin/nvcc
        main: main.o
        \tg++ main.o -L$(CUDA_HOME)/lib64 -lcudart -o main
        main.o: main.cu
        \t$(NVCC) -I$(CUDA_HOME)/include -c main.cu
        """,
        """
        CUDA_HOME ?= /usr/local/cuda
        NVCC = hipcc
        main: main.o
        \tg++ main.o -L$(ROCM_PATH)/lib -lamdhip64 -o main
        main.o: main.cu
        \t$(NVCC) $(HIP_FLAGS) $(HIP_HOST_FLAGS) -c main.cu
        """,
        """
        CUDA_HOME ?= /usr/local/cuda
        NVCC = icpx
        main: main.o
        \ticpx $(SYCL_FLAGS) main.o -o main
        main.o: main.cpp
        \t$(NVCC) $(SYCL_FLAGS) -c main.cpp
        """,
    ),
    "several architectures on continued lines": Makefile(
        """
        FLAGS = -gencode arch=compute_70,code=sm_70 \\
          -gencode arch=compute_80,code=sm_80 \\
          -O2
        main: main.cu
        \tnvcc $(FLAGS) $< -o $@
        """,
        """
        FLAGS = --offload-arch=$(HIP_ARCH) \\
          \\
          -O2
        main: main.cu
        \thipcc $(HIP_FLAGS) $(FLAGS) $< -o $@
        """,
        """
        FLAGS = \\
          \\
          -O2
        main: main.cpp
        \ticpx $(SYCL_FLAGS) $(FLAGS) $< -o $@
        """,
    ),
    "conditional flags": Makefile(
        """
        FLAGS = -O3
        ifeq ($(DEBUG),yes)
          FLAGS += -G
        else
          FLAGS += --fmad=false
        endif
        main: main.cu
        \tnvcc $(FLAGS) $< -o $@
        """,
        """
        FLAGS = -O3
        ifeq ($(DEBUG),yes)
          FLAGS += -g
        else
          FLAGS += -ffp-contract=off
        endif
        main: main.cu
        \thipcc $(HIP_FLAGS) $(FLAGS) $< -o $@
        """,
        """
        FLAGS = -O3
        ifeq ($(DEBUG),yes)
          FLAGS += -g
        else
          FLAGS += -ffp-contract=off
        endif
        main: main.cpp
        \ticpx $(SYCL_FLAGS) $(FLAGS) $< -o $@
        """,
    ),
    "separate device link": Makefile(
        """
        main: main.o link.o
        \tg++ main.o link.o -lcudart -o main
        link.o: main.o
        \tnvcc -dlink main.o -o link.o
        main.o: main.cu
        \tnvcc -dc main.cu
        """,
        """
        main: main.o link.o
        \thipcc $(HIP_FLAGS) main.o link.o -lamdhip64 -o main
        link.o: main.o
        \thipcc -x c++ -c /dev/null -o link.o
        main.o: main.cu
        \thipcc $(HIP_FLAGS) -fgpu-rdc -c main.cu
        """,
        """
        main: main.o link.o
        \ticpx $(SYCL_FLAGS) main.o link.o -o main
        link.o: main.o
        \ticpx -x c++ -c /dev/null -o link.o
        main.o: main.cpp
        \ticpx $(SYCL_FLAGS) -c main.cpp
        """,
    ),
    "prefixes and several commands on a line": Makefile(
        """
        main: main.cu
        \t@mkdir -p bin && nvcc -G main.cu -o bin/main; gzip -dc data.gz
        \t-nvcc -c main.cu
        """,
        """
        main: main.cu
        \t@mkdir -p bin && hipcc $(HIP_FLAGS) -g main.cu -o bin/main; gzip -dc data.gz
        \t-hipcc $(HIP_FLAGS) -c main.cu
        """,
        """
        main: main.cpp
        \t@mkdir -p bin && icpx $(SYCL_FLAGS) -g main.cpp -o bin/main; gzip -dc data.gz
        \t-icpx $(SYCL_FLAGS) -c main.cpp
        """,
    ),
    "comments stay": Makefile(
        """
        # nvcc -arch=sm_70 builds this
        main: main.cu
        \tnvcc main.cu -o main
        """,
        """
        # nvcc -arch=sm_70 builds this
        main: main.cu
        \thipcc $(HIP_FLAGS) main.cu -o main
        """,
        """
        # nvcc -arch=sm_70 builds this
        main: main.cpp
        \ticpx $(SYCL_FLAGS) main.cpp -o main
        """,
    ),
    "lists of sources": Makefile(
        """
        SOURCES = $(wildcard *.cu)
        OBJECTS = $(patsubst %.cu,%.o,$(SOURCES))
        main: $(OBJECTS)
        \tnvcc $(OBJECTS) -o $@
        %.o: %.cu
        \tnvcc -c $<
        """,
        """
        SOURCES = $(wildcard *.cu)
        OBJECTS = $(patsubst %.cu,%.o,$(SOURCES))
        main: $(OBJECTS)
        \thipcc $(HIP_FLAGS) $(OBJECTS) -o $@
        %.o: %.cu
        \thipcc $(HIP_FLAGS) -c $<
        """,
        """
        SOURCES = $(wildcard *.cpp)
        OBJECTS = $(patsubst %.cpp,%.o,$(SOURCES))
        main: $(OBJECTS)
        \ticpx $(SYCL_FLAGS) $(OBJECTS) -o $@
        %.o: %.cpp
        \ticpx $(SYCL_FLAGS) -c $<
        """,
    ),
    "an object after a source": Makefile(
        """
        main: main.cu other.o
        \tnvcc main.cu other.o -o main
        """,
        """
        main: main.cu other.o
        \thipcc $(HIP_FLAGS) main.cu -x none other.o -o main
        """,
        """
        main: main.cpp other.o
        \ticpx $(SYCL_FLAGS) main.cpp other.o -o main
        """,
    ),
    "a C file": Makefile(
        """
        other.o: other.c
        \tnvcc -O2 -c other.c
        """,
        """
        other.o: other.c
        \thipcc $(HIP_FLAGS) -O2 -c other.c
        """,
        """
        other.o: other.c
        \ticpx -O2 -x c -fp-model=precise -O2 -c other.c -std=gnu17
        """,
    ),
    "no optimisation": Makefile(
        """
        main: main.cu
        \tnvcc -O0 main.cu -o main
        """,
        """
        main: main.cu
        \thipcc $(HIP_FLAGS) -O0 main.cu -o main
        """,
        """
        main: main.cpp
        \ticpx $(SYCL_FLAGS) -O1 main.cpp -o main
        """,
        {"sycl": [(2, "X204")]},
    ),
    "a flag for NVIDIA's assembler": Makefile(
        """
        main: main.cu
        \tnvcc -maxrregcount=32 main.cu -o main
        """,
        """
        main: main.cu
        \thipcc $(HIP_FLAGS) main.cu -o main
        """,
        """
        main: main.cpp
        \ticpx $(SYCL_FLAGS) main.cpp -o main
        """,
        {"hip": [(2, "X204")], "sycl": [(2, "X204")]},
    ),
    "PTX output": Makefile(
        """
        main.ptx: main.cu
        \tnvcc -ptx main.cu
        """,
        """
        main.ptx: main.cu
        \thipcc $(HIP_FLAGS) --genco main.cu
        """,
        """
        main.ptx: main.cpp
        \ticpx $(SYCL_FLAGS) -ptx main.cpp
        """,
        {"sycl": [(2, "X105")]},
    ),
}


@pytest.fixture
def port(hipify, syclify):
    def run(target, makefile):
        return {"hip": hipify, "sycl": syclify}[target]({"main.cu": "__global__ void k() {}\n", "Makefile": makefile})

    return run


@pytest.mark.parametrize("target", ["hip", "sycl"])
@pytest.mark.parametrize("makefile", MAKEFILES.values(), ids=MAKEFILES)
def test_makefile(makefile, target, port):
    made = port(target, makefile.cuda)
    assert made.files["Makefile"].rpartition("\n\n")[2] == dedented(getattr(makefile, target))
    assert made.findings == makefile.findings.get(target, [])


@pytest.mark.parametrize(
    ("target", "name", "lines"),
    [
        ("hip", "one command", ["HIP_ARCH ?= gfx90a", "HIP_FLAGS ?= -Wno-"]),
        ("hip", "comments stay", ["HIP_FLAGS ?= --offload-arch=$(HIP_ARCH) -Wno-"]),
        ("hip", "separate device link", ["HIP_FLAGS ?= --offload-arch=$(HIP_ARCH) -fgpu-rdc --hip-link "]),
        ("hip", "the toolkit's paths", ["ROCM_PATH ?= /opt/rocm", "HIP_HOST_FLAGS ?= -D__HIP_PLATFORM_AMD__ "]),
        ("sycl", "one command", ["SYCL_TARGET ?= cpu", "NVIDIA_ARCH ?= sm_90", "SYCL_FLAGS ?= -fsycl "]),
        ("sycl", "variables and a pattern rule", ["NVIDIA_ARCH ?= $(ARCH)", "SYCL_MATH = -fp-model=precise "]),
    ],
)
def test_the_variables_that_come_first(target, name, lines, port):
    defined = port(target, MAKEFILES[name].cuda).files["Makefile"].partition("\n\n")[0].splitlines()
    assert [line for line in lines if not any(each.startswith(line) for each in defined)] == []


@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_line_ends_are_kept(target, port):
    text = dedented(MAKEFILES["several architectures on continued lines"].cuda)
    windows = port(target, text.replace("\n", "\r\n").encode()).files["Makefile"]
    assert windows == port(target, text).files["Makefile"].replace("\n", "\r\n")
