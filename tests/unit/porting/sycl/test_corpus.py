"""SYCL ports of the corpus, as text."""

import re

import pytest
from helpers import (
    NOT_AS_SYCL,
    PROGRAMS,
    SYCL_CAVEATS,
    corpus,
    xlate,
)

from xlate.cpp.tokens import Tokens, read_source

PORTED = [name for name in PROGRAMS if name not in NOT_AS_SYCL]
# These have a meaning of their own for some of CUDA's names, or build them with `##`.
KEEP_NAMES = {"lookalike-identifiers", "own-overloads", "version-guards", "token-pasting", "intrinsic-sweep"}
KEEP_NAMES |= {"inactive-branches"}  # an unfinished launch under `#if 0`
CUDA_NAME = re.compile(
    r"cuda[A-Z]\w+|__(global|device|shared|constant)__|__sync\w+|__shfl\w*|threadIdx|atomic[A-Z]\w+|<<<"
)


@pytest.fixture
def port(name, tmp_path):
    done = xlate("syclify", corpus(name), "-o", tmp_path / name)
    has_caveats = name in SYCL_CAVEATS
    assert (done.returncode, set(re.findall(r"caveat \[(\w+)", done.stderr))) == (0, {"X201"} if has_caveats else set())
    return tmp_path / name


@pytest.mark.parametrize("name", PORTED)
def test_no_cuda_name_is_left(name, port):
    sources = [path for path in port.rglob("*") if path.suffix in (".cpp", ".cc", ".hpp", ".h")]
    words = {word for path in sources for word in Tokens(read_source(path)).text}
    assert name in KEEP_NAMES or not set(filter(CUDA_NAME.fullmatch, words))
    assert xlate("syclify", port, "--diff").stdout == ""


@pytest.mark.parametrize("name", sorted(NOT_AS_SYCL))
def test_what_cannot_be_ported_is_located(name):
    done = xlate("syclify", corpus(name), "--dry-run")
    assert done.returncode == 1 and re.search(rf"main\.cu:\d+:\d+: unsupported \[{NOT_AS_SYCL[name]}\]", done.stderr)
