"""The float functions that SYCL ports compute without a double, against CUDA's documented errors."""

import subprocess

import pytest
from helpers import CASES

from xlate.base.locations import SUPPORT

# In units of the last place, from the CUDA C++ Programming Guide. The last three count results that must be exact.
ALLOWED = {
    "erfcx": 4,
    "erfinv": 2,
    "erfcinv": 4,
    "normcdf": 5,
    "normcdfinv": 5,
    "rcbrt": 1,
    "rounded_rsqrt": 0.5,
    "norm": 3,
    "rnorm": 2,
    "misrounded_roots": 0,
    "wrong_sums": 0,
    "wrong_narrowings": 0,
}


@pytest.mark.parametrize("stride", [20011, pytest.param(211, marks=pytest.mark.exhaustive)])
def test_errors_are_within_cudas(stride, tmp_path):
    flags = ["-std=c++17", "-O2", "-march=native", "-ffp-contract=off", f"-I{SUPPORT}"]
    subprocess.run(["g++", *flags, CASES / "float_accuracy.cpp", "-o", tmp_path / "main"], check=True)
    printed = subprocess.run([tmp_path / "main", str(stride)], capture_output=True, text=True, check=True).stdout
    errors = {name: float(error) for name, error in map(str.split, printed.splitlines())}
    assert errors.keys() == ALLOWED.keys()
    assert {name: error for name, error in errors.items() if error > ALLOWED[name]} == {}
