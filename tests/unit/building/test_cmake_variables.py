"""What CMake is told of a toolchain."""

from xlate.building.systems.cmake_stand_ins import variables
from xlate.toolchains.model import KINDS, Toolchain


def test_cmake_finds_math_libraries_outside_the_toolkit_but_no_stubs(tmp_path, monkeypatch):
    monkeypatch.setenv("CMAKE_LIBRARY_PATH", "/own")
    monkeypatch.delenv("LIBRARY_PATH", raising=False)
    shared = ("/toolkit/lib", "/math/lib")
    nvcc = Toolchain(KINDS["cuda-nvcc"], ("nvcc",), library_dirs=("/toolkit/lib/stubs", *shared), runtime_dirs=shared)
    assert variables(nvcc, tmp_path)["CMAKE_LIBRARY_PATH"] == "/own:/toolkit/lib:/math/lib"
