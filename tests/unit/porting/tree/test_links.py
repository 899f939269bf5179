"""Suites whose projects and directories are symbolic links."""

import os

import pytest
from helpers import MAKEFILE, write, xlate

from xlate.building.stage import Stage
from xlate.project import projects

LINKS = {
    "suite/linked-cuda": "../store/real",
    "suite/group": "../store/more",
    "suite/common": "../store/common",
    "suite/data": "../store/data",
    "suite/twin": "plain",
    "suite/again": ".",
    "suite/up": "..",
    "suite/gone": "nowhere",
    "suite/same/plain": "../plain",
    "store/more/back": "../../suite",
    "store/real/suite": "../../suite",
    "store/common/alias": "inner",
}


@pytest.fixture
def suite(tmp_path):
    files = {f"{name}/Makefile": MAKEFILE for name in ("suite/plain", "store/real", "store/more/deep")}
    files["suite/plain/main.cu"] = '#include "../common/inner/a.h"\ncudaEvent_t plain;\n'
    files["store/real/main.cu"] = '#include "../beside/b.h"\ncudaEvent_t real;\n'
    files["store/more/deep/main.cu"] = '#include "../../../suite/own/c.h"\ncudaEvent_t deep;\n'
    files["store/common/inner/a.h"] = "cudaEvent_t a;\n"
    files["store/beside/b.h"] = "cudaEvent_t b;\n"
    files["suite/beside/b.h"] = "cudaEvent_t namesake;\n"
    files["suite/own/c.h"] = "cudaEvent_t c;\n"
    write(tmp_path, files | {"store/data/input.txt": "1"})
    for name, target in LINKS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(target)
    return tmp_path / "suite"


def test_each_linked_project_is_found_once_under_each_name(suite):
    found = [str(path.relative_to(suite)) for path in projects.find_projects(suite)]
    assert found == ["group/deep", "linked-cuda", "plain", "twin"]


def test_no_link_of_a_port_leads_to_cuda(suite, tmp_path):
    out = tmp_path / "out"
    for _ in range(2):
        done = xlate("hipify", suite, "-o", out)
        assert done.returncode == 0, done.stderr
    for project, declared in {"plain": "a", "twin": "a", "linked-hip": "b", "group/deep": "c"}.items():
        included = next(line for line in (out / project / "main.cu").read_text().splitlines() if '"' in line)
        assert f"hipEvent_t {declared};" in (out / project / included.split('"')[1]).read_text()
        assert "hipcc" in (out / project / "Makefile").read_text()
    everything = [out / top / name for top, directories, files in os.walk(out) for name in (*directories, *files)]
    leaving = [path.name for path in everything if not path.resolve().is_relative_to(out)]
    assert leaving == ["data"] and (out / "data/input.txt").read_text() == "1"
    assert not any(b"cudaEvent_t" in path.read_bytes() for path in everything if path.is_file())
    assert (out / "twin").is_symlink() and (out / "common/alias/a.h").is_file()
    assert done.stderr.count("X205") == 1 and "up:1:1" in done.stderr


def test_a_path_that_climbs_out_and_back_stays_in_the_port(hipify):
    port = hipify({"main.cu": '#include "../project/a.h"\n', "a.h": "cudaEvent_t a;\n"})
    assert port.code == '#include "a.h"\n'


def test_a_scratch_copy_has_what_a_linked_project_refers_to(suite, tmp_path):
    (tmp_path / "store/real/suite").unlink()
    (tmp_path / "store/real/lib").symlink_to("../common")
    (tmp_path / "store/common/data").symlink_to("../data")
    stage = Stage(suite / "linked-cuda")
    stage.root = tmp_path / "root"
    stage.fill()
    assert (stage.directory / "../beside/b.h").read_text() == "cudaEvent_t b;\n"
    assert (stage.directory / "lib/alias/a.h").is_file() and (stage.directory / "lib/data/input.txt").is_file()
    assert all(path.resolve().is_relative_to(stage.root) for path in projects.walk(stage.root))
    write(tmp_path, {"store/data/input.txt": "2"})
    copied = (stage.directory / "lib/data/input.txt").read_text()
    before = stage.fingerprint()
    write(tmp_path, {"store/data/input.txt": "3"})
    assert copied == "1" and Stage(suite / "linked-cuda").fingerprint() != before
