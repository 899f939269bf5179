"""HIP ports of the corpus, as text."""

import pytest
from helpers import PROGRAMS, corpus, xlate


@pytest.fixture
def port(name, tmp_path):
    done = xlate("hipify", corpus(name), "-o", tmp_path / name)
    assert done.returncode == 0, done.stderr
    return tmp_path / name


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_port_is_its_own_port(name, port):
    assert xlate("hipify", port, "--diff").stdout == ""
