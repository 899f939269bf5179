"""A port is kept alive: edits are merged, trees are ported where they stand, and patches apply."""

import errno
import subprocess

import pytest
from helpers import MAKEFILE, write, xlate

import xlate as api
from xlate.porting.tree import manifest

LINES = [f"cudaEvent_t event{number};\n" for number in range(12)]
SHUFFLE = '#include "k.cuh"\n__global__ void k(int *p) { *p = __shfl_sync(~0u, *p, 0); }'


def git(directory, *words, **more):
    command = ["git", "-C", directory, "-c", "user.name=t", "-c", "user.email=t@example.com", *words]
    return subprocess.run(command, check=True, capture_output=True, **more).stdout


def committed(directory):
    git(directory, "init", "-q")
    git(directory, "add", ".")
    git(directory, "commit", "-qm", "upstream")
    return directory


def change(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def contents(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    named = {str(path.relative_to(directory)): path for path in files}
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith(".")}


@pytest.fixture
def ported(tmp_path):
    source = write(tmp_path / "a", {"main.cu": "".join(LINES), "lib/old.cu": LINES[0], "Makefile": MAKEFILE})
    api.translate(source, tmp_path / "port")
    return source, tmp_path / "port"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_edits_and_upstreams_changes_both_stay(ending, ported):
    source, port = ported
    change(source / "main.cu", "\n", ending)
    api.translate(source, port)
    change(port / "main.cu", "event1;", "mine;")
    for number in (6, 9):
        change(source / "main.cu", f"cudaEvent_t event{number}", f"cudaStream_t stream{number}")
        assert api.translate(source, port)["conflicts"] == []
    text = (port / "main.cu").read_bytes().decode()
    assert all(f"{line};{ending}" in text for line in ("hipEvent_t mine", "hipStream_t stream6", "hipStream_t stream9"))


def test_a_conflict_is_marked_and_listed_until_it_is_resolved(ported):
    source, port = ported
    change(port / "main.cu", "event5", "mine")
    change(source / "main.cu", "event5", "theirs")
    for _ in range(2):
        done = xlate("hipify", source, "-o", port)
        assert done.returncode == 1 and "main.cu: conflict" in done.stderr
    marked = "<<<<<<< your edits\nhipEvent_t mine;\n=======\nhipEvent_t theirs;\n>>>>>>> new port\n"
    change(port / "main.cu", marked, "hipEvent_t both;\n")
    assert api.translate(source, port)["conflicts"] == [] and "both" in (port / "main.cu").read_text()


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_that_upstream_renamed_goes_unless_it_was_edited(is_edited, ported):
    source, port = ported
    change(port / "lib/old.cu", "event0", "mine" if is_edited else "event0")
    (source / "lib/old.cu").rename(source / "new.cu")
    (source / "lib").rmdir()
    conflicts = api.translate(source, port)["conflicts"]
    assert (port / "new.cu").exists() and (port / "lib").exists() == bool(conflicts) == is_edited


def test_another_program_in_the_same_directory_stays(tmp_path):
    write(tmp_path, {"one.cu": LINES[0], "two.cu": LINES[1], "tree/three.cu": LINES[2]})
    for name in ("one.cu", "two.cu", "tree"):
        api.translate(tmp_path / name, tmp_path / "port")
    assert sorted(contents(tmp_path / "port")) == ["one.cu", "three.cu", "two.cu"]


def test_a_binary_file_that_both_changed_is_kept_beside_the_new_one(ported):
    source, port = ported
    write(source, {"data": b"\0first"})
    api.translate(source, port)
    write(source, {"data": b"\0theirs"}), write(port, {"data": b"\0mine"})
    assert api.translate(source, port)["conflicts"] == [str(port / "data")]
    assert [(port / name).read_bytes() for name in ("data", "data.xlate-new")] == [b"\0mine", b"\0theirs"]


def test_a_full_disk_leaves_the_old_port_with_its_edits(ported, monkeypatch):
    def fail(*given):
        raise OSError(errno.ENOSPC, "No space left on device")

    source, port = ported
    change(port / "main.cu", "event1;", "mine;")
    change(source / "main.cu", "event9", "theirs")
    (source / "lib/old.cu").unlink()
    before = contents(port)
    monkeypatch.setattr(manifest.Manifest, "write_next", fail)
    with pytest.raises(OSError, match="No space"):
        api.translate(source, port)
    assert contents(port) == before


@pytest.fixture
def tree(tmp_path):
    return committed(write(tmp_path / "a b", {"main.cu": SHUFFLE, "k.cuh": "// ä\r\n", "Makefile": MAKEFILE}))


@pytest.mark.parametrize("command", ["hipify", "syclify"])
@pytest.mark.parametrize("way", ["--in-place", "--diff"])
def test_a_tree_becomes_its_port(command, way, tree, tmp_path):
    xlate(command, tree, "-o", tmp_path / "port")
    done = xlate(command, ".", way, cwd=tree)
    if way == "--diff":
        git(tree, "apply", input=done.raw)
    assert done.returncode == 0 and contents(tree) == contents(tmp_path / "port")


def test_what_git_could_not_undo_is_refused(tree):
    change(tree / "main.cu", "k(", "newer(")
    before = contents(tree)
    refused = xlate("hipify", tree, "--in-place")
    assert refused.returncode == 2 and "git could not undo" in refused.stderr and contents(tree) == before
    assert xlate("hipify", tree, "--in-place", "--force").returncode == 0 and "hipcc" in (tree / "Makefile").read_text()


def test_in_place_changes_nothing_outside_the_tree(tmp_path):
    committed(write(tmp_path, {"a/main.cu": '#include "../k.h"\n', "k.h": LINES[0], "a/Makefile": MAKEFILE}))
    refused = xlate("hipify", tmp_path / "a", "--in-place")
    assert refused.returncode == 2 and "k.h needs porting too" in refused.stderr
    assert git(tmp_path, "status", "--short") == b""


@pytest.mark.parametrize("in_settings", [False, True])
def test_excluded_files_are_only_copied(in_settings, tmp_path):
    files = {"main.cu": LINES[0], "old/x.cu": "#include <cudnn.h>\n" + LINES[0], "Makefile": MAKEFILE}
    files["xlate.toml"] = "version = 1\n" + 'exclude = ["old/"]' * in_settings
    done = xlate(
        "hipify", write(tmp_path / "a", files), "-o", tmp_path / "b", *["--exclude", "old"] * (not in_settings)
    )
    assert done.returncode == 0 and "cudnn" not in done.stderr
    assert (tmp_path / "b/old/x.cu").read_text() == files["old/x.cu"] and "hip" in (tmp_path / "b/main.cu").read_text()


def test_vendored_code_is_ported_only_where_it_is_used(hipify):
    files = {
        "main.cu": '#include "third_party/used.h"\n',
        "third_party/used.h": LINES[0],
        "third_party/test.cu": LINES[0],
    }
    port = hipify(files | {"Makefile": MAKEFILE})
    assert ["hipEvent_t" in port.files[f"third_party/{name}"] for name in ("used.h", "test.cu")] == [True, False]
