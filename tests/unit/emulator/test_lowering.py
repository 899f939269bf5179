"""What the emulator makes of a source's text."""

import pytest

from xlate.emulator.lowering import lower
from xlate.emulator.outline import DEVICE, GLOBAL


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("", "threadIdx.x"),
        ("__device__ int own() { return threadIdx.x; }", "own()"),
        ("struct Own { int x = threadIdx.x; };", "Own{}.x"),
        ("struct Own { int x; __device__ Own() : x(threadIdx.x) {} };", "Own{}.x"),
        ("struct Own { __device__ operator int() { return threadIdx.x; } };", "Own{}"),
        ("", "[] { return threadIdx.x; }()"),
        ("", "dim3(threadIdx).x"),
    ],
)
def test_the_thread_index_is_right_however_it_is_reached(before, value):
    kernel = f"{GLOBAL} void k(int *p) {{ p[threadIdx.x] = {value}; }}"
    lowered = lower(f"{before.replace('__device__', DEVICE)}\n{kernel}\n", None, hip=False, lockstep=False)
    assert ("launch<true>" in lowered) == (value == "threadIdx.x")
    assert ("Index threadIdx" in lowered) == (not value.startswith(("[", "dim3")))
