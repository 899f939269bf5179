"""A build or a result is reused only while it is whole, and all that it read is unchanged."""

import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from helpers import CASES, results, sampled, tiny, write, xlate

from xlate.building import runs
from xlate.building.driver import build
from xlate.building.reads import library, witness
from xlate.building.reads.inputs import Survey
from xlate.checking.running.workshop import Request
from xlate.project.config import Settings
from xlate.suite import runner, tasks
from xlate.toolchains import find
from xlate.toolchains.model import KINDS

PRINTS = '#include <stdio.h>\n#include <site.h>\nint linked(void);\nint main() { printf("%d", SITE + linked()); }\n'


@pytest.fixture
def check(workshop):
    """Verifies a project as a new command would, except that the canaries are not run again."""

    def run(project, timed=False):
        options = tasks.Options(Request(["cuda-emu", "hip-emu"]))
        local = runner.Runner(options)
        local.workshop.check = workshop.check
        (task,) = tasks.plan(tasks.benchmarks([project], None, {"repeat": int(timed)}), options)
        (result,) = runner.carry_out([runner.Work(local, task)], 1, lambda line: None)
        return result.verdict, result.cached

    return run


def test_a_result_depends_on_all_that_was_read(tmp_path, monkeypatch, check):
    project, home = CASES / "reads", tmp_path / "inputs"
    files = {"input.txt": "0", "near.txt": "0", "listed/a": "", "include/site.h": "#define BAD 0"}
    monkeypatch.setenv("CPATH", str(write(home, files) / "include"))
    monkeypatch.setenv("INPUTS", str(home))
    assert check(project) == ("match", False)

    write(home, files | {"unrelated.txt": "", "output.txt": "other"})
    for name in ("SHLVL", "OLDPWD", "UNREAD"):
        monkeypatch.setenv(name, "77")
    assert check(project) == ("match", True)

    for name in ("input.txt", "near.txt", "absent/optional.txt", "flag", "listed/b"):
        write(home, {name: "1"})
        assert check(project) == ("baseline-failed", False), name
        assert check(project) == ("baseline-failed", True), name
        (home / name).unlink()
        write(home, files)
        assert check(project) == ("match", False), name

    with monkeypatch.context() as patched:
        patched.setenv("MODE", "1")
        assert check(project) == ("baseline-failed", False)

    (home / "preloaded.txt").unlink()
    assert check(project, timed=True) == ("match", False)
    seen = (home / "preloaded.txt").read_text().split()
    assert seen[0] == "watched" and seen[-2:] == ["plain", "plain"]

    before = (home / "include/site.h").stat()
    write(home, {"include/site.h": "#define BAD 1"})
    os.utime(home / "include/site.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check(project, timed=True) == ("baseline-failed", False)


@pytest.fixture
def host(tmp_path):
    """A project for the host compiler, with a header, a library and a part of its Makefile outside it."""
    site = write(tmp_path / "my site", {"second/site.h": "#define SITE 1", "flags.mk": ""})
    (site / "first").mkdir()
    makefile = f"""\
        include {str(site).replace(" ", chr(92) + " ")}/flags.mk
        main: main.c
        \t/usr/bin/gcc $(MORE) -MMD -I'{site}/first' -isystem '{site}/second' main.c '{site}/linked.o' -o main
        """
    compile_linked(site, 10)
    return write(tmp_path / "host", {"main.c": PRINTS, "Makefile": makefile, "data.txt": "data"}), site


def compile_linked(site, value):
    source = f"int linked(void) {{ return {value}; }}".encode()
    subprocess.run(["gcc", "-x", "c", "-c", "-", "-o", site / "linked.o"], input=source, check=True)


def built_and_run(project):
    """Whether the project had to be built, and what it prints."""
    built = build(project, find.toolchain("cuda-emu"), Settings())
    assert built.ok, built.log
    return built.seconds > 0, runs.execute(built, runs.commands(built, None), 60).stdout


def test_a_build_depends_on_all_that_was_read(host, monkeypatch):
    project, site = host
    assert built_and_run(project) == (True, "11")
    monkeypatch.setenv("TERM", "other")
    write(site, {"second/site.h": "#define SITE 1", "second/unread.h": ""})
    assert built_and_run(project) == (False, "11")
    write(site, {"second/site.h": "#define SITE 2"})
    assert built_and_run(project) == (True, "12")
    write(site, {"first/site.h": "#ifndef SITE\n#define SITE 3\n#endif"})
    assert built_and_run(project) == (True, "13")
    compile_linked(site, 20)
    assert built_and_run(project) == (True, "23")
    write(site, {"flags.mk": "MORE = -DSITE=4"})
    assert built_and_run(project) == (True, "24")
    assert built_and_run(project) == (False, "24")


def test_a_link_that_the_build_makes_hides_nothing(tmp_path):
    makefile = f"all:\n\tln -s {tmp_path}/site site\n\tcat site/a.txt > copy\n"
    write(tmp_path, {"p/Makefile": makefile, "site/a.txt": "old"})
    build(tmp_path / "p", find.toolchain("cuda-emu"), Settings())
    write(tmp_path, {"site/a.txt": "new"})
    assert (build(tmp_path / "p", find.toolchain("cuda-emu"), Settings()).directory / "copy").read_text() == "new"


@pytest.mark.parametrize("preloaded", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("name", sampled(KINDS, {"hip-emu", "cuda-nvcc", "hip-amd"}))
def test_each_compiler_tells_its_headers(tmp_path, monkeypatch, name, preloaded):
    """The dependency output is enough, and so is the library."""
    compiler = {"cuda": "nvcc -x cu", "hip": "hipcc", "sycl": "icpx -fsycl"}[KINDS[name].language]
    files = {"p/main.cpp": "#include <site.h>\n", "p/Makefile": f"all:\n\t{compiler} -c main.cpp\n", "a b/site.h": ""}
    monkeypatch.setenv("CPATH", str(write(tmp_path, files) / "a b"))
    if preloaded:
        monkeypatch.setattr(witness, "_headers", lambda directory: [])
    else:
        monkeypatch.setattr(witness, "library", lambda: None)
    built = build(tmp_path / "p", find.toolchain(name), Settings())
    assert built.ok and Survey().confirms(built.inputs), built.log
    write(tmp_path, {"a b/site.h": "int changed;"})
    assert not Survey().confirms(built.inputs)


def test_a_damaged_build_is_made_again(host):
    project, _ = host
    first = build(project, find.toolchain("cuda-emu"), Settings())
    root, directory = first.stage.root, first.directory
    for path in (root / "files.json", root / "built", root / "build.log", root / "bin/nvcc", directory / "main"):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        assert built_and_run(project) == (True, "11"), path
    for damage in (lambda: (directory / "main").chmod(0o644), (directory / "data.txt").unlink):
        damage()
        assert built_and_run(project) == (True, "11")
    shutil.rmtree(root)
    root.write_text("")
    assert built_and_run(project) == (True, "11")

    # What a run may write is no damage, and is undone before the next.
    write(directory, {"data.txt": "changed", "output.txt": ""})
    assert built_and_run(project) == (False, "11")
    (directory / "data.txt").unlink()
    first.stage.restore()
    assert (directory / "data.txt").read_text() == "data" and first.stage.written() == []


@pytest.mark.parametrize(
    ("flags", "code", "is_known"),
    [
        ("", "", True),
        ("-fsanitize=address", "", True),
        ("-static", "", False),
        ("", 'FILE *f = fopen(getenv("COUNTER"), "r+"); int n = fgetc(f); rewind(f); fputc(n + 1, f);', False),
    ],
)
def test_inputs_that_cannot_be_known_are_not_presumed(tmp_path, monkeypatch, flags, code, is_known):
    source = f"#include <stdio.h>\n#include <stdlib.h>\nint main() {{ {code} }}"
    write(tmp_path, {"p/main.c": source, "p/Makefile": f"main:\n\tgcc {flags} main.c -o main", "counter": "0"})
    monkeypatch.setenv("COUNTER", str(tmp_path / "counter"))
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    monkeypatch.setenv(
        "XLATE_CACHE", str(tmp_path / "a cache") if is_known and not flags else os.environ["XLATE_CACHE"]
    )
    built, watcher = build(tmp_path / "p", find.toolchain("cuda-nvcc"), Settings()), witness.Witness()
    outcome = runs.execute(replace(built, witness=watcher), ["./main; sleep 0.05; ./main"], 60)
    assert (outcome.status, outcome.stderr, watcher.conclude().are_known) == (0, "", is_known)


def test_the_library_has_no_warnings():
    command = ["g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", library.SOURCE]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""


def test_a_linked_project_is_verified(tmp_path):
    files = tiny("store/real", 'if (WRONG) puts("FAIL");') | {"store/common/a.h": "#define WRONG 1"}
    files["store/real/main.cu"] = '#include "../common/a.h"\n' + files["store/real/main.cu"]
    write(tmp_path, files | {"suite/common/a.h": "#define WRONG 0"})
    (tmp_path / "suite/linked").symlink_to("../store/real")
    status, found = results("verify", tmp_path / "suite")
    assert status == 1 and found["linked"]["reason"] == "the original fails its own check: FAIL"


def test_a_failure_quotes_the_compiler(tmp_path):
    makefile = "$(info optional library foo not found, going on without it)\nall:\n\thipcc -t=0 -c main.cpp\n"
    done = xlate("build", write(tmp_path, {"main.cpp": "", "Makefile": makefile}), "--toolchain", "hip-amd")
    assert "build failed: clang++: error: unknown argument: '-t=0'" in done.stderr.splitlines()[-1]
