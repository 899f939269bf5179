"""Which kernels with barriers get a second body that runs a whole block."""

import re

import pytest
from stretch_kernels import BEFORE, IN_STRETCHES, ON_FIBERS, kernel

from xlate.emulator.lowering import Options, lower


def lowered(body, **options):
    text = re.sub("__(global|shared)__", r"__xlate_\1__", BEFORE + kernel("k", body))
    return lower(text, None, Options(**options))


@pytest.mark.parametrize("name", [*IN_STRETCHES, *ON_FIBERS])
def test_only_plain_kernels_run_in_stretches(name):
    assert ("xlate_threads" in lowered((IN_STRETCHES | ON_FIBERS)[name])) == (name in IN_STRETCHES)


@pytest.mark.parametrize("option", ["checked", "lockstep"])
def test_checks_and_lockstep_keep_their_fibers(option):
    assert "xlate_threads" not in lowered(IN_STRETCHES["tree"], **{option: True})


def test_later_lines_keep_their_numbers():
    assert lowered(IN_STRETCHES["tree"]).count("\n") == lowered(ON_FIBERS["call"]).count("\n")
