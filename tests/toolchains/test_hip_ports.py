"""HIP ports under the real compilers."""

import subprocess
from pathlib import Path

import pytest
from helpers import (
    MAKEFILE,
    PROGRAMS,
    assert_prints_expected,
    corpus,
    sampled,
    without_xlate,
    write,
    xlate,
)

BROAD = """
    atomics cooperative-groups cublas-basics half-precision intrinsic-sweep math-sweep own-overloads ptx-sweep
    symbols-across-files texture-grid
""".split()
FOR_NVIDIA = [
    "warp-operations",
    "texture-storage",
    "intrinsic-sweep",
    "own-overloads",
    "symbols-across-files",
    "launch-arguments",
]


@pytest.fixture
def port(name, tmp_path):
    done = xlate("hipify", corpus(name), "-o", tmp_path / name)
    assert done.returncode == 0, done.stderr
    return tmp_path / name


@pytest.mark.parametrize("name", sampled(PROGRAMS, BROAD))
def test_port_builds_for_gfx90a(name, port):
    done = xlate("build", port, "--toolchain", "hip-amd", "--arch", "gfx90a")
    assert done.returncode == 0, done.stderr
    assert b"amdgcn-amd-amdhsa--gfx90a" in Path(done.stdout.strip()).read_bytes() or name in (
        "cublas-basics",
        "math-libraries",
    )


@pytest.mark.parametrize("name", ["texture-objects", "texture-references"])
def test_textures_need_no_texture_units(name, port):
    """MI300 has none. What it runs instead is run here on the emulator."""
    done = xlate("build", port, "--toolchain", "hip-amd", "--arch", "gfx942")
    assert done.returncode == 0, done.stderr
    write(port, {"xlate.toml": 'make_args = ["CC=hipcc -DXLATE_SOFTWARE_TEXTURES"]'})
    assert_prints_expected(xlate("run", port, "--toolchain", "hip-emu"), name)


@pytest.mark.parametrize("name", sampled(FOR_NVIDIA, FOR_NVIDIA[:2]))
def test_port_builds_for_nvidia(name, port):
    done = xlate("build", port, "--toolchain", "hip-nvidia")
    assert done.returncode == 0, done.stderr


def test_fp8_has_a_stand_in_on_nvidia(tmp_path):
    source = "#include <cuda_fp8.h>\nint main() { return float(__nv_fp8_e4m3(0.f)); }\n"
    xlate("hipify", write(tmp_path / "a", {"main.cu": source, "Makefile": MAKEFILE}), "-o", tmp_path / "b")
    done = xlate("build", tmp_path / "b", "--toolchain", "hip-nvidia")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", ["n-body"])
def test_port_builds_with_plain_make(name, port):
    without_xlate("hip-amd", "make ARCH=gfx1100", port)
    program = (port / "main").read_bytes()
    assert b"--gfx1100" in program and b"--gfx90a" not in program


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", PROGRAMS)
def test_port_builds_with_hip_6(name, port):
    without_xlate("hip-amd-6", "make", port)


def test_host_code_keeps_its_meaning_under_the_real_compiler(tmp_path):
    """The emulator has its own vector types and `max`. This runs HIP's, which needs no GPU."""
    source = """
        #include <cstdio>
        float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
        float2 operator+(float2 a, float real) { return {a.x + real, a.y}; }
        void operator+=(float2 &a, float2 b) { a.x += b.y; }
        int main() {
          float2 z = {1, 2}, one{1}, w = z * z + 1;
          w += z;
          printf("%g %g %g %g %g\\n", w.x, w.y, one.y, max(1.5, 2.5f), rsqrtf(0.25f));
        }
    """
    xlate("hipify", write(tmp_path / "a", {"main.cu": source, "Makefile": MAKEFILE}), "-o", tmp_path / "b")
    program = xlate("build", tmp_path / "b", "--toolchain", "hip-amd").stdout.strip()
    assert subprocess.check_output([program], text=True) == "0 4 0 2.5 2\n"
