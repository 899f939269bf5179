"""What a fault or an interruption leaves behind, and what is never executed or written."""

import resource
import signal
import subprocess
import sys

import pytest
from helpers import MAKEFILE, default_signals, tiny, write, xlate

from xlate.porting.tree.translation import translate

FILES = {"a.cu": "cudaEvent_t a;\n", "sub/b.cu": "cudaEvent_t b;\n", "z.dat": "z" * 100_000}
# Sends itself a signal once the first file is written.
INTERRUPTED = """
import os, sys
from xlate.cli.main import main
number, real = int(sys.argv.pop(1)), os.fchmod
os.fchmod = lambda *given: (real(*given), os.kill(os.getpid(), number))
main()
"""


def state(root):
    return {str(path.relative_to(root)): path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.fixture(params=["new", "second"])
def project(request, tmp_path):
    """A source whose port is yet to be made, or to be made again."""
    source = write(tmp_path / "src", FILES)
    if request.param == "second":
        xlate("hipify", source, "-o", tmp_path / "out")
        write(source, {name: text + "// new\n" for name, text in FILES.items()})
    return source


def interrupted(source, how, set_signals):
    command = [sys.executable, "-c", INTERRUPTED, str(int(how)), "hipify", source, "-o", source.with_name("out")]
    return subprocess.run(command, capture_output=True, preexec_fn=set_signals)


def assert_recovers(source):
    assert xlate("hipify", source, "-o", source.with_name("out")).returncode == 0
    assert (source.with_name("out") / "z.dat").read_text() == (source / "z.dat").read_text()
    assert not list(source.parent.rglob("*.xlate-tmp"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_changes_nothing(project, tmp_path, how):
    before = state(tmp_path)
    done = interrupted(project, how, default_signals)
    assert (done.returncode, done.stderr) == (-how if how == signal.SIGKILL else 130, b"")
    left = {name: text for name, text in state(tmp_path).items() if how != signal.SIGKILL or ".xlate-tmp" not in name}
    assert left == before
    assert_recovers(project)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_that_the_caller_ignores_stops_nothing(tmp_path, how):
    """As in a background job, or under nohup."""
    done = interrupted(write(tmp_path / "src", FILES), how, lambda: signal.signal(how, signal.SIG_IGN))
    assert done.returncode == 0 and (tmp_path / "out/sub/b.cu").read_text().endswith("hipEvent_t b;\n")


def test_a_full_disk_changes_nothing(project, tmp_path):
    before = state(tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "xlate", "hipify", project, "-o", tmp_path / "out"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )
    assert (done.returncode, done.stderr) == (3, f"xlate: error: {tmp_path / 'out'}: File too large\n")
    assert state(tmp_path) == before
    assert_recovers(project)


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_nothing_is_written_through_a_link_in_the_destination(tmp_path, force):
    write(tmp_path, {"elsewhere/b.cu": "mine", "out/notes": "mine"})
    (tmp_path / "out/sub").symlink_to("../elsewhere")
    done = xlate("hipify", write(tmp_path / "src", FILES), "-o", tmp_path / "out", *force)
    assert done.returncode == 2 and "leads out of" in done.stderr and not (tmp_path / "out/a.cu").exists()
    (tmp_path / "out/sub").unlink()
    (tmp_path / "out/a.cu").symlink_to("../elsewhere/b.cu")
    assert xlate("hipify", tmp_path / "src", "-o", tmp_path / "out", *force).returncode == (0 if force else 2)
    assert state(tmp_path / "elsewhere") == {"b.cu": b"mine"} and (tmp_path / "out/notes").read_text() == "mine"


def test_references_that_climb_stay_inside_the_destination(tmp_path, rules):
    climb = "../" * 40 + str(tmp_path / "far/x.h")[1:]
    files = {
        "a/b/p/main.cu": f'#include "../../../x.h"\n#include "{climb}"\n',
        "x.h": "\n",
        "far/x.h": "cudaEvent_t e;",
    }
    port = translate([write(tmp_path, files) / "a/b/p"], rules)
    assert len(port.files) == 3 and not any(name.is_absolute() or ".." in name.parts for name in port.files)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.cu": "mine"}, "not written by xlate"),
        ({"a.cu/x": "mine"}, "is not a file"),
        ({"sub": "mine"}, "is not a directory"),
        ({".xlate-manifest.json": '{"version": 2, "files": {}}'}, "version 2 is not known"),
    ],
)
def test_what_is_in_the_way_stays(tmp_path, files, said):
    before = state(write(tmp_path / "out", files))
    done = xlate("hipify", write(tmp_path / "src", FILES), "-o", tmp_path / "out")
    assert (done.returncode, state(tmp_path / "out")) == (2, before) and said in done.stderr


def test_a_destination_inside_a_suite_is_not_ported_again(tmp_path):
    suite = write(tmp_path, tiny("a-cuda") | tiny("b-cuda"))
    for _ in range(2):
        assert xlate("hipify", suite, "-o", suite / "ports").returncode == 0
    assert sorted(path.name for path in (suite / "ports").glob("[!.]*")) == ["a-hip", "b-hip"]


@pytest.mark.parametrize("command", ["hipify -o out", "syclify -o out", "modernize -o out", "scan", "suite list"])
def test_reading_a_project_executes_nothing(tmp_path, command):
    files = tiny("make-cuda") | tiny("cmake-cuda") | tiny("auto-cuda")
    files["make-cuda/Makefile"] = "X := $(shell touch ran)\nY != touch ran\n" + MAKEFILE + "\t+touch ran\n"
    files["cmake-cuda/CMakeLists.txt"] = "project(p CUDA)\nexecute_process(COMMAND touch ran)\n"
    files["auto-cuda/Makefile.in"], files["auto-cuda/configure"] = files.pop("auto-cuda/Makefile"), "touch ran\n"
    del files["cmake-cuda/Makefile"]
    guard = "import sys; sys.addaudithook(lambda event, given: event in EVENTS and sys.exit(f'ran {given}'))"
    events = "EVENTS = {'subprocess.Popen', 'os.system', 'os.exec', 'os.posix_spawn', 'os.spawn'}"
    script = f"{events}; {guard}; from xlate.cli.main import main; main()"
    words = [sys.executable, "-c", script, *command.split(), write(tmp_path / "suite", files)]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and not list(tmp_path.rglob("ran")), done.stderr


def test_a_closed_pipe_ends_quietly(tmp_path):
    write(tmp_path, {"a.cu": "cudaEvent_t e;\n" * 20_000})
    command = f"{sys.executable} -m xlate hipify a.cu --diff | head -1"
    assert subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).stderr == b""
