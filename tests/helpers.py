"""Functions and constants that tests of every tier share."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest

from xlate.checking.text.compare import Expectation
from xlate.checking.text.output import read_lines
from xlate.checking.variation import Runs, Tolerance
from xlate.emulator.lowering import Options, lower
from xlate.project.config import Settings

REPOSITORY = Path(__file__).resolve().parents[1]
CASES = REPOSITORY / "tests" / "cases" / "programs"
RELEASE_1 = REPOSITORY / "tests" / "released" / "1"
PROGRAMS = sorted(path.parent.name for path in REPOSITORY.glob("corpus/*/*/Makefile"))
NEED_LIBRARIES = {path.parent.name for path in REPOSITORY.glob("corpus/libraries/*/Makefile")}
# Those whose SYCL port is unsupported, with the code, and those whose port has caveats about an API.
NOT_AS_SYCL = {"modules": "X102"}
SYCL_CAVEATS = {name for name in PROGRAMS if name.startswith("texture-")}
SYCL_CAVEATS |= {
    "deep-calls",
    "driver-and-tools",
    "graph-shapes",
    "grid-barrier",
    "indirect-calls-recursion",
    "random-numbers",
    "small-numbers",
}
# A GPU fuses multiplications and additions, so these checksums differ in their last digits.
INEXACT = {"stencil", "n-body"}
# Seconds after which a wait counts as a hang.
PATIENCE = 600
MAKEFILE = "main: main.cu\n\tnvcc -arch=sm_70 main.cu -o main\n\nrun: main\n\t./main\n"
HIP_MAKEFILE = MAKEFILE.replace("nvcc -arch=sm_70", "hipcc")


def corpus(name):
    """The directory of a corpus program, whatever its topic."""
    (directory,) = REPOSITORY.glob(f"corpus/*/{name}")
    return directory


def sampled(names, always):
    """Parameters of which only those in `always` are part of every test run."""
    assert set(always) <= set(names)
    return [pytest.param(name, marks=() if name in always else pytest.mark.exhaustive) for name in names]


def dedented(text):
    return textwrap.dedent(text).lstrip("\n")


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else dedented(text).encode())
    return root


def xlate(*arguments, env=None, cwd=None):
    command = [sys.executable, "-m", "xlate", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env={**os.environ, **(env or {})}, cwd=cwd, timeout=PATIENCE)
    done.raw, done.stdout, done.stderr = done.stdout, done.stdout.decode("latin-1"), done.stderr.decode("latin-1")
    assert "Traceback" not in done.stderr and "xlate itself failed" not in done.stderr, done.stderr
    return done


def without_xlate(toolchain, script, directory):
    """Runs a shell script with nothing but the lines of `xlate toolchain env`, and returns its output."""
    lines = xlate("toolchain", "env", toolchain)
    assert lines.returncode == 0, lines.stderr
    command = ["sh", "-euc", lines.stdout + script]
    done = subprocess.run(command, cwd=directory, env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    return done.stdout


def verify(*arguments, program_arguments=None, env=None):
    """The exit status of `xlate verify`, and its first result."""
    rest = [] if program_arguments is None else ["--", *program_arguments]
    done = xlate("verify", *arguments, "--json", "-", *rest, env=env)
    return done.returncode, json.loads(done.stdout)["results"][0]


def assert_prints_expected(done, name):
    assert done.returncode == 0, done.stderr
    printed = b"".join(line for line in done.raw.splitlines(True) if b"time:" not in line and b"time per" not in line)
    expected = (corpus(name) / "expected.txt").read_bytes()
    if name in INEXACT:
        ours, theirs = (read_lines(text.decode(), Settings()) for text in (printed, expected))
        comparison = Expectation(Runs([theirs]), Tolerance(Settings().rtol, None, is_final=True)).compare(ours)
        assert comparison.compared and not comparison.differences
    else:
        assert printed == expected


@dataclass(frozen=True)
class Change:
    """A source, its port, and the line and code of each diagnostic."""

    before: str
    after: str
    findings: list = field(default_factory=list)

    @property
    def expected(self):
        return dedented(self.after), self.findings


class Ported:
    def __init__(self, port):
        self.files = {
            str(name): (file.content if file.content is not None else file.origin.read_bytes()).decode("latin-1")
            for name, file in port.files.items()
        }
        self.diagnostics = port.diagnostics
        self.codes = [found.code.value for found in port.diagnostics]
        self.findings = [(found.line, found.code.value) for found in port.diagnostics]

    @property
    def code(self):
        """The port of main.cu without the includes that xlate put first."""
        lines = self.files["main.cu" if "main.cu" in self.files else "main.cpp"].splitlines(True)
        added = ("#include <hip/hip_runtime.h>", '#include "xlate_support/')
        return "".join(line for line in lines if not line.startswith(added))


def lowered(source, device=None, **options):
    """The sources have CUDA's qualifiers, in whose place the emulator's headers leave marks."""
    texts = [text and re.sub("__(global|device|host|shared)__", r"__xlate_\1__", text) for text in (source, device)]
    return lower(*texts, Options(**options))


def tiny(name, before="", result="value"):
    """The files of a project that builds in a second. `before` is host code that runs first."""
    source = f"""\
        #include <cstdio>
        #include <cstdlib>
        #include <unistd.h>
        __global__ void twice(int *p) {{ *p = 2 * 21; }}
        int main(int argc, char **argv) {{
          {before}
          int value, *p;
          cudaMalloc(&p, sizeof value);
          twice<<<1, 1>>>(p);
          cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
          printf("result %d\\n", {result});
        }}
        """
    return {f"{name}/main.cu": source, f"{name}/Makefile": MAKEFILE}


def results(*arguments, **more):
    """The exit status of a command that prints verdicts, and its results by benchmark."""
    done = xlate(*arguments, "--json", "-", **more)
    assert done.stdout, done.stderr
    return done.returncode, {each["benchmark"]: each for each in json.loads(done.stdout)["results"]}


def default_signals():
    """A `preexec_fn` for a child that gets signals. A background job ignores SIGINT, and its children inherit that."""
    numbers = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    for number in numbers:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, numbers)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
