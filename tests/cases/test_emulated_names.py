"""What the emulator declares, against the catalogue."""

import re
import subprocess

import pytest

from xlate import emulator
from xlate.base.catalogue import names
from xlate.base.catalogue.libraries import libraries
from xlate.rules.libraries import any_api_pattern
from xlate.toolchains import find

# What common/image_calls.h builds its calls from.
INTERNAL = {"cudaImageHelpers", "hipImageHelpers", "hipMemcpyToArrayAsync", "hipMemcpyFromArrayAsync"}
# HIP has them, and a port takes its own in their place.
AVOIDED = {"hipCabs", "hipCabsf", "hipCdiv", "hipCdivf"}
# The families whose names have rules for a namespace, and hardly any rows.
BY_NAMESPACE = {"groups", "libcu++", "wmma"}


def words(language):
    """The words in the emulator's headers, after including each one that the catalogue gives its families."""
    includes = [each for family, library in libraries().items() if library.emulated for each in library.include]
    includes = [each for each in includes if not each.names[0].startswith("cuda/")]  # ports use the standard library's
    headers = [name for each in includes for name in (each.names if language == "cuda" else [each.hip.to])]
    toolchain = find.toolchain(f"{language}-emu")
    flags = ["-std=c++17", "-E", "-dD", "-DXLATE_EMU_LOWERING", "-DXLATE_EMU_REFERENCES"]
    text = subprocess.check_output(
        [*toolchain.compiler, *flags, *(f"-I{path}" for path in emulator.include_dirs(toolchain)), "-x", "c++", "-"],
        input="".join(f"#include <{header}>\n" for header in headers if "*" not in header),
        text=True,
    )
    text = re.sub(r"(?m)^(#define \w+).*", r"\1", text)
    return set(re.findall(r"\w+", re.sub(r'"(?:[^"\\\n]|\\.)*"', "", text))) - INTERNAL


@pytest.fixture(scope="module")
def in_cuda():
    return words("cuda")


@pytest.fixture(scope="module")
def in_hip():
    return words("hip")


def test_each_cuda_name_has_a_row_in_an_emulated_family(in_cuda):
    assert {word for word in in_cuda if any_api_pattern().fullmatch(word)} - names.lines().keys() == set()
    assert {names.row(word).family for word in in_cuda & names.lines().keys()} == emulator.FAMILIES - BY_NAMESPACE


def test_what_runs_as_cuda_runs_as_hip(in_cuda, in_hip, rules):
    """A name that needs a support header gets its definition from there."""
    renamed = {name: rules.plain(name) for name in in_cuda & rules.names}
    wanted = {rule.replacement(name) for name, rule in renamed.items() if rule and rule.to and not rule.header}
    assert len(wanted) > 500
    assert {name for name in wanted if name.isidentifier()} - in_hip == set()


def test_each_hip_name_is_one_that_hip_has(in_hip, rules):
    known = {rule.replacement(name) for name in rules.names for _, rule in rules.lookup(name)} | rules.reserved
    assert {word for word in in_hip if re.match("hip[A-Z]|HIP", word)} - known == AVOIDED
