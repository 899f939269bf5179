"""`xlate record`, and `verify` against what it stored."""

import json
import shutil

import pytest
from helpers import verify, xlate

from xlate.checking.running.workshop import Benchmark
from xlate.checking.verifier import Verification
from xlate.project.config import Settings

NAME = "xlate-recording.json"
SCENES = ("sound", "integer", "large", "order", "long-loop", "text-file")


@pytest.fixture(scope="module")
def recorded(faulty, tmp_path_factory):
    project = shutil.copytree(faulty[0], tmp_path_factory.mktemp("recorded") / "faulty-cuda")
    for name in SCENES:
        done = xlate("record", project, "--", name)
        assert done.returncode == 0 and "cuda-emu on xlate emulator" in done.stdout, done.stderr
    return project


def test_record_and_replay(recorded, faulty, workshop, tmp_path):
    stored = json.loads((recorded / NAME).read_text())
    assert stored["version"] == 1 and [entry["arguments"] for entry in stored["entries"]] == [[[s]] for s in SCENES]
    entry = stored["entries"][0]
    assert list(entry["source_hashes"]) == ["Makefile", "main.cu"] and entry["timings"][0]["name"] == "wall"
    assert (recorded / NAME).stat().st_size < 100_000

    def replay(name, project=recorded):
        return Verification(workshop, Benchmark(project, Settings(args=name), faulty[1]), "cuda-emu", "hip-emu").check()

    for name in ("sound", "order", "long-loop"):
        result = replay(name)
        assert (result.verdict, result.evidence.device_data_suffices) == ("match", True), result.reason
        assert (result.original.recording, result.original.directory) == (str(recorded / NAME), None)
    for name, stretch in (("integer", "625 to 749"), ("large", "9000000 to 10499999")):
        result = replay(name)
        assert (result.verdict, result.first_difference.kernel) == ("mismatch", "fill") and stretch in result.details
    assert "@@ out:31 @@" in replay("text-file").details

    other = replay("rounding")
    assert (other.verdict, other.original.recording) == ("match", None) and "these arguments" in other.notes[0]

    edited = shutil.copytree(recorded, tmp_path / "faulty-cuda")
    (edited / "README.md").write_text("No program reads this.")
    assert replay("sound", edited).original.recording
    with (edited / "main.cu").open("a") as source:
        source.write("// edited\n")
    stale = replay("sound", edited)
    assert (stale.verdict, stale.original.recording) == ("match", None) and "stale: main.cu has" in stale.notes[0]
    checked = xlate("record", edited, "--check", "--", "sound")
    assert checked.returncode == 1 and "stale" in checked.stdout

    _, named = verify(recorded, "--toolchain", "cuda-emu,hip-emu", program_arguments=["sound"])
    assert (named["verdict"], named["original"]["recording"]) == ("match", None)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("<<<<<<< ours", "is damaged"),
        ('{"version": 1, "entries": [{}]}', "is damaged"),
        ('{"version": 9}', "version 9"),
    ],
)
def test_unreadable_recording_is_named_and_kept(content, said, faulty, tmp_path):
    project = shutil.copytree(faulty[0], tmp_path / "faulty-cuda")
    (project / NAME).write_text(content)
    for command in ("verify", "record"):
        done = xlate(command, project)
        assert done.returncode == 2 and NAME in done.stderr and said in done.stderr
    assert (project / NAME).read_text() == content


def test_failing_original_is_not_recorded(faulty, tmp_path):
    project = shutil.copytree(faulty[0], tmp_path / "faulty-cuda")
    (project / "xlate.toml").write_text("exit_status = 3")
    done = xlate("record", project)
    assert done.returncode == 1 and "status 0" in done.stderr and not (project / NAME).exists()
