"""Fixtures that tests of every tier share."""

import os
import shutil
import subprocess

import pytest
from helpers import CASES, Ported, assert_prints_expected, corpus, write

from xlate.checking.running.workshop import Benchmark, Request, Workshop
from xlate.checking.verifier import Verification
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate
from xlate.project.config import Settings, load
from xlate.rules.rules import RuleSet


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """One cache for the whole run, so that the emulator's library is compiled once."""
    base = tmp_path_factory.getbasetemp()
    os.environ["XLATE_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    # It builds in a third of the time. The tests of hip-amd-cpu name that one.
    os.environ["XLATE_HIP_ON_CPU"] = "hip-emu"


@pytest.fixture(scope="session")
def rules():
    return RuleSet("hip")


@pytest.fixture(scope="session")
def sycl_rules():
    return RuleSet("sycl")


@pytest.fixture
def hipify(tmp_path, rules):
    """Translates a main.cu, or a dictionary of files, in memory."""

    def run(files, using=rules):
        project = write(tmp_path / "project", files if isinstance(files, dict) else {"main.cu": files})
        return Ported(translate([project], using))

    return run


@pytest.fixture
def syclify(hipify, sycl_rules):
    return lambda files: hipify(files, sycl_rules)


@pytest.fixture(scope="session")
def workshop(scratch_cache):
    """For verifications within this process, which share their canaries."""
    return Workshop(Request())


@pytest.fixture
def like_the_gpu(workshop):
    """Holds a corpus program, or its port, against its recording and its expected.txt."""

    def check(name, toolchain):
        result = Verification(workshop, Benchmark(corpus(name), load(corpus(name))), "cuda-emu", toolchain).check()
        recorded = (corpus(name) / "xlate-recording.json").exists()
        assert (result.verdict, bool(result.original.recording)) == ("match", recorded), result.reason + result.details
        libraries = {"LD_LIBRARY_PATH": ":".join(workshop.check(toolchain).toolchain.runtime_dirs)}
        script = " && ".join(result.port.commands)
        done = subprocess.run(
            ["sh", "-c", script], cwd=result.port.directory, env=os.environ | libraries, capture_output=True
        )
        done.raw = done.stdout
        assert_prints_expected(done, name)
        return result

    return check


@pytest.fixture(scope="session")
def faulty(tmp_path_factory, rules):
    """tests/cases/programs/faulty, and a HIP port of it with its faults switched on."""
    root = tmp_path_factory.mktemp("faulty")
    original = shutil.copytree(CASES / "faulty", root / "faulty-cuda")
    write_port(translate([original], rules), root / "faulty-hip")
    source = root / "faulty-hip" / "main.cu"
    source.write_text(source.read_text().replace("#define PORT 0", "#define PORT 1"))
    return original, source.parent


@pytest.fixture
def scene(workshop, faulty):
    """Verifies the faulty port in one of its scenes."""

    def run(name, **settings):
        benchmark = Benchmark(faulty[0], Settings(args=name, **settings), faulty[1])
        return Verification(workshop, benchmark, "cuda-emu", "hip-emu").check()

    return run
