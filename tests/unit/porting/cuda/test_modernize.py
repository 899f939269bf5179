"""What `xlate modernize` writes."""

import pytest

from xlate.rules.rules import RuleSet

RULES = RuleSet("cuda")


@pytest.fixture
def modernize(hipify):
    return lambda files: hipify(files, RULES)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "Makefile",
            "F = -arch=sm_60 -gencode arch=compute_90,code=sm_90",
            "F = -arch=sm_75 -gencode arch=compute_90,code=sm_90",
        ),
        ("Makefile", "F = -gencode arch=compute_20,code=sm_21", "F = -gencode arch=compute_75,code=compute_75"),
        ("Makefile", "S ?= 35 80\nF = -arch=sm_$(S)\nN = 35", "S ?= 75 80\nF = -arch=sm_$(S)\nN = 35"),
        ("Makefile", "# not sm_20\nF = -arch=sm_100 sm_20_atomic_functions.h", None),
        (
            "Makefile",
            "A = $(shell nvcc -h | grep -o 'sm_[0-9][0-9]')",
            "A = $(shell nvcc -h | grep -o 'sm_[0-9][0-9]*')",
        ),
        (
            "CMakeLists.txt",
            "project(a CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 52-real;90)",
            "project(a CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 75;90)",
        ),
    ],
)
def test_dead_architectures(name, before, after, modernize):
    assert modernize({name: before}).files[name] == (after or before)


@pytest.mark.parametrize(
    "source",
    [
        "#if CUDART_VERSION < 9000\nint a = __shfl(1, 2);\n#endif\n",
        "cudaDeviceProp p; int n = p.multiProcessorCount;\n",
        "template <class T> struct texture {};\ntexture<int> own;\n",
        "bool f(int texture, int surface) { return texture < 1 && surface > 2; }\n",
    ],
)
def test_what_is_current_stays(source, modernize):
    assert modernize(source).files["main.cu"] == source


def test_a_symbol_loses_its_quotes(modernize):
    assert modernize('cudaMemcpyToSymbol("table", p, n);').code == "cudaMemcpyToSymbol(table, p, n);"


def test_a_reference_that_cannot_be_followed_is_located(modernize):
    assert modernize("typedef texture<float, 2> Image;\nImage a;\n").codes == ["X108"]


def test_c_files_get_nothing_of_hip(modernize):
    source = "#include <curand.h>\nvoid f(void **p) { cudaMallocHost(p, 4); }\n"
    assert modernize({"a.c": source}).files == {"a.c": source}
