"""Casts to and from half and bfloat16."""

import re

import pytest

SOURCE = """#include <cuda_bf16.h>
typedef signed char byte;
__device__ void f(__half h, const __half2 *pair, nv_bfloat16 b, float x, double d, int n) {{ use({}); }}
"""


@pytest.mark.parametrize(
    ("cast", "in_hip", "in_sycl"),
    [
        ("(byte)h", "saturating(h)", "saturating(h)"),
        ("static_cast<short>(b * b)", "saturating(b * b)", "saturating(b * b)"),
        ("(long)(h + h)", "saturating(h + h)", "saturating(h + h)"),
        ("uint8_t(pair[1].y)", "saturating(pair[1].y)", "saturating(pair[1].y)"),
        ("(int8_t)(h * h)", "saturating(h * h)", "saturating(h * h)"),
        ("(int)h", None, "saturating(h)"),
        ("(nv_bfloat16)n", "rounding_once(n)", "rounding_once(n)"),
        ("__half(d)", None, "rounding_once(d)"),
        ("(short)x + (float)h + (__half)n + (__half)0.5 + (nv_bfloat16)-1 + (short)__half2float(h)", None, None),
    ],
)
def test_an_operand_is_wrapped_only_where_the_targets_cast_differs(cast, in_hip, in_sycl, hipify, syclify):
    for port, expected in ((hipify, in_hip), (syclify, in_sycl)):
        found = re.findall(r"(?:saturating|rounding_once)\([^()]*\)", port(SOURCE.format(cast)).code)
        assert found == ([expected] if expected else [])
