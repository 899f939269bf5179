"""Which kernels with barriers get a second body that runs a whole block."""

import pytest
from helpers import lowered
from stretch_kernels import BEFORE, IN_STRETCHES, ON_FIBERS, kernel


def lowered_kernel(body, **options):
    return lowered(BEFORE + kernel("k", body), **options)


@pytest.mark.parametrize("name", [*IN_STRETCHES, *ON_FIBERS])
def test_only_plain_kernels_run_in_stretches(name):
    assert ("xlate_threads" in lowered_kernel((IN_STRETCHES | ON_FIBERS)[name])) == (name in IN_STRETCHES)


@pytest.mark.parametrize("option", ["checked", "lockstep"])
def test_checks_and_lockstep_keep_their_fibers(option):
    assert "xlate_threads" not in lowered_kernel(IN_STRETCHES["tree"], **{option: True})


def test_later_lines_keep_their_numbers():
    assert lowered_kernel(IN_STRETCHES["tree"]).count("\n") == lowered_kernel(ON_FIBERS["call"]).count("\n")
