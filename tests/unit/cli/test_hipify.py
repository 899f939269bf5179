"""Trees: where files go, what is refused, and what is printed."""

import os
import pty
import subprocess
import sys

import pytest
from helpers import MAKEFILE, corpus, write, xlate

from xlate.porting.tree import translation as tree
from xlate.rules.rules import RuleSet

KERNEL = "__global__ void k() {}\nint main() { return cudaDeviceSynchronize(); }\n"


def listing(root):
    return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file() and path.name[0] != ".")


def test_single_file(tmp_path):
    write(tmp_path, {"a.cu": '#include "a.h"\n', "a.h": "cudaStream_t s;\n", "unrelated.cu": ""})
    assert xlate("hipify", tmp_path / "a.cu", "-o", tmp_path / "out" / "a.hip").returncode == 0
    assert listing(tmp_path / "out") == ["a.h", "a.hip"]
    assert (tmp_path / "out" / "a.h").read_text() == "hipStream_t s;\n"


def test_outside_files_come_along(tmp_path):
    files = {
        "app/Makefile": "include ../config.mk\nrun:\n\t./main ../data/in.txt ../data/absent.txt\n",
        "app/main.cu": '#include "util.h"\n#include "../other/x.h"\n',
        "config.mk": "FLAGS = -I../common\n",
        "common/util.h": '#include "../other/x.h"\ncudaEvent_t e;\n',
        "other/x.h": "",
        "other/unused.h": "",
        "data/in.txt": "1",
    }
    done = xlate("hipify", write(tmp_path, files) / "app", "-o", tmp_path / "out")
    out = tmp_path / "out"
    outside = [f"_external/{name}" for name in ("common/util.h", "config.mk", "data/in.txt", "other/x.h")]
    assert listing(out) == ["Makefile", *outside, "main.cu"]
    assert (
        out / "Makefile"
    ).read_text() == "include _external/config.mk\nrun:\n\t./main _external/data/in.txt ../data/absent.txt\n"
    assert (out / "_external/config.mk").read_text() == "FLAGS = -I_external/common\n"
    assert (out / "_external/common/util.h").read_text() == '#include "../other/x.h"\nhipEvent_t e;\n'
    assert '#include "_external/other/x.h"' in (out / "main.cu").read_text()
    assert "[X205]: `../data/absent.txt` does not exist" in done.stderr


def test_suite_is_renamed(tmp_path):
    files = {
        "Makefile": "DIRS = a-cuda b-cuda\n",
        "a-cuda/Makefile": "FLAGS = -I../b-cuda -I../a-hip\n",
        "a-cuda/main.cu": '#include "../b-cuda/b.h"\n',
        "a-hip/old.h": "",
        "a-omp/Makefile": "",
        "b-cuda/Makefile": "",
        "b-cuda/b.h": "",
    }
    assert xlate("hipify", write(tmp_path / "suite", files), "-o", tmp_path / "out").returncode == 0
    out = tmp_path / "out"
    assert listing(out) == [
        "Makefile",
        "_external/suite/a-hip/old.h",
        "a-hip/Makefile",
        "a-hip/main.cu",
        "b-hip/Makefile",
        "b-hip/b.h",
    ]
    assert (out / "Makefile").read_text() == "DIRS = a-hip b-hip\n"
    assert (out / "a-hip/Makefile").read_text() == "FLAGS = -I../b-hip -I../_external/suite/a-hip\n"
    assert (out / "a-hip/main.cu").read_text() == '#include "../b-hip/b.h"\n'


@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_parallel_and_serial_agree(target, monkeypatch):
    monkeypatch.setattr(tree, "_BYTES_PER_PROCESS", 1)
    sources = [corpus(name) for name in ("scan", "symbols-across-files", "token-pasting", "texture-references")]
    serial, parallel = (tree.translate(sources, RuleSet(target), jobs=jobs) for jobs in (1, 2))
    assert (serial.files, serial.diagnostics) == (parallel.files, parallel.diagnostics) and len(serial.files) > 10


def test_modes_links_and_old_objects(tmp_path):
    source = write(
        tmp_path / "a", {"run.sh": "#!/bin/sh\n", "main.cu": KERNEL, "main.o": b"\x7fELF" + bytes(12) + b"\x01\x00"}
    )
    (source / "run.sh").chmod(0o750)
    (source / "link").symlink_to("run.sh")
    (source / "empty").mkdir()
    done = xlate("hipify", source, "-o", tmp_path / "b")
    assert (tmp_path / "b/run.sh").stat().st_mode & 0o777 == 0o750
    assert str((tmp_path / "b/link").readlink()) == "run.sh"
    assert (tmp_path / "b/empty").is_dir()
    assert not (tmp_path / "b/main.o").exists() and "main.o: left out" in done.stderr


@pytest.mark.parametrize("flags", [["--dry-run"], ["--dry-run", "--diff"]])
def test_dry_run_writes_nothing(flags, tmp_path):
    done = xlate("hipify", write(tmp_path / "a", {"main.cu": KERNEL}), "-o", tmp_path / "b", *flags)
    assert done.returncode == 0 and not (tmp_path / "b").exists()
    assert ("+int main() { return hipDeviceSynchronize(); }" in done.stdout) == ("--diff" in flags)


def test_edits_are_not_overwritten(tmp_path):
    source, out = write(tmp_path / "a", {"main.cu": KERNEL}), tmp_path / "a" / "port"
    xlate("hipify", source, "-o", out)
    (source / "main.cu").write_text(KERNEL + "// new\n")
    assert xlate("hipify", source, "-o", out).returncode == 0
    assert listing(out) == ["main.cu"] and "// new" in (out / "main.cu").read_text()
    (out / "main.cu").write_text("mine")
    assert (xlate("hipify", source, "-o", out).returncode, (out / "main.cu").read_text()) == (0, "mine")
    assert xlate("hipify", source, "-o", out, "--force").returncode == 0
    assert "// new" in (out / "main.cu").read_text()


def test_sources_are_never_overwritten(tmp_path):
    source = write(tmp_path, {"main.cu": KERNEL})
    for arguments in ([source, "-o", source], [source / "main.cu", "-o", source]):
        assert xlate("hipify", *arguments, "--force").returncode == 2
    assert (source / "main.cu").read_text() == KERNEL


def test_exit_status_tells_of_unsupported_code(tmp_path):
    write(tmp_path, {"a/main.cu": "#include <cudnn.h>\n", "a/Makefile": MAKEFILE})
    done = xlate("hipify", "a", "-o", "b", cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.startswith("a/main.cu:1:10: unsupported [X102]")
    assert (tmp_path / "b" / "Makefile").exists()


@pytest.mark.parametrize("arguments", [["absent", "-o", "x"], ["."], [".", "-o", "x", "--jobs", "0"]])
def test_wrong_usage(arguments, tmp_path):
    done = xlate("hipify", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and "Error" in done.stderr


def test_progress_bar_on_a_terminal():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "xlate", "hipify", corpus("scan"), "--dry-run"]
    subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    assert b"translating" in os.read(ours, 1 << 16)


@pytest.mark.parametrize(("makefile", "status"), [("FLAGS = -I../lib\n", 0), ("VPATH = ../lib\n", 1)])
def test_whole_sibling_is_translated_and_reported_if_used(makefile, status, tmp_path):
    write(tmp_path, {"app/Makefile": makefile, "lib/a.cu": "#include <cudnn.h>\ncudaEvent_t e;\n"})
    assert xlate("hipify", tmp_path / "app", "-o", tmp_path / "out").returncode == status
    assert "hipEvent_t" in (tmp_path / "out/_external/lib/a.cu").read_text()
