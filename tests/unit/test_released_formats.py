"""Files of release 1 open whole. tests/released/write.sh had that release read or write each of them."""

import contextlib
import csv
import dataclasses
import json
import shutil
import sqlite3

import msgspec
import pytest
from helpers import RELEASE_1, xlate

from xlate import translate
from xlate.checking.result import Result, Side, Verdict
from xlate.checking.running import recording
from xlate.project import config
from xlate.report import overheads, scans
from xlate.report.verdicts import json_results
from xlate.suite import cluster, expectations, history, lists

TYPED, WRITTEN = RELEASE_1 / "typed", RELEASE_1 / "written"
BENCHMARKS = ["odd-cuda", "sum-cuda", "wrong-cuda"]


def stored(name):
    return json.loads((WRITTEN / name).read_text())


def trimmed(new, old):
    """`new` without the fields that were added since `old`, and with the version of xlate that `old` names."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: old[key] if key == "xlate" else trimmed(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(trimmed, new, old))
    return new


def assert_holds(text, old):
    assert trimmed(json.loads(text), old) == old


@pytest.fixture
def suite(tmp_path):
    """A copy that has no xlate.toml above it."""
    return shutil.copytree(TYPED / "suite", tmp_path / "suite")


@pytest.mark.parametrize("name", BENCHMARKS)
def test_settings(name):
    assert_holds(msgspec.json.encode(config.load(TYPED / "suite" / name)), stored("settings.json")[name])


@pytest.mark.parametrize("name", ["slurm.toml", "pbs.toml"])
def test_cluster_files(name):
    assert_holds(msgspec.json.encode(cluster.load(TYPED / "clusters" / name)), stored("settings.json")[name])


def test_rules_make_the_same_port(tmp_path):
    port = translate(TYPED / "uses-rules.cu", tmp_path / "uses-rules.cu", rules=TYPED / "rules")
    assert (tmp_path / "uses-rules.cu").read_text() == (WRITTEN / "uses-rules.cu").read_text()
    *reported, _ = (WRITTEN / "uses-rules.txt").read_text().splitlines()
    assert len(port["diagnostics"]) == len(reported) == 5
    for found, line in zip(port["diagnostics"], reported, strict=True):
        assert line.startswith(f"uses-rules.cu:{found['line']}:{found['column']}:") and f"[{found['code']}]" in line


def test_rules_whose_examples_are_for_hip_serve_a_scan_of_both_targets():
    done = xlate("scan", TYPED / "uses-rules.cu", "--rules", TYPED / "rules", "--format", "json")
    assert done.returncode == 1, done.stderr
    apis = {each["name"]: each["status"] for each in json.loads(done.stdout)["apis"]}
    assert apis["vendorSort"] == {"hip": "caveat", "sycl": "caveat"}


def test_lists(suite):
    found = [suite / name for name in BENCHMARKS]
    for path, expected in ((TYPED / "only.txt", "sum wrong"), (WRITTEN / "selected.txt", "odd wrong sum")):
        chosen = lists.chosen_projects(lists.read_names(path), found)
        assert [each.name.removesuffix("-cuda") for each in chosen] == expected.split()


def test_expected_failures():
    assert [(each.name, each.words) for each in expectations.read(TYPED / "expected-failures.txt")] == [
        ("wrong", ("hip", "mismatch")),
        ("odd-cuda", ()),
        ("not here", ("sycl-dpcpp", "timeout", "run-failed")),
    ]


@pytest.mark.parametrize("name", ["verify.json", "shard-1.json", "shard-2.json"])
def test_verdicts(name):
    shard, results = json_results.load(WRITTEN / name)
    assert_holds(json_results.to_json(results, shard), stored(name))


def test_shards_merge(tmp_path):
    shards = [WRITTEN / "shard-1.json", WRITTEN / "shard-2.json"]
    done = xlate("merge", *shards, "--history", tmp_path / "history", "--json", "-")
    assert done.returncode == 1
    assert_holds(done.stdout, {"results": [stored(path.name)["results"][0] for path in shards]})


def test_scan():
    assert_holds(
        scans.scan_json(scans.parse(json.loads((WRITTEN / "scan.json").read_text()), WRITTEN)), stored("scan.json")
    )


def test_suite_list(suite):
    """xlate never reads this format. Users' scripts do, so each field must still be written."""
    done = xlate("suite", "list", suite, "--config", TYPED / "xlate.toml", "--format", "json")
    assert_holds(done.stdout, stored("suite-list.json"))


def test_microbenchmarks():
    runs = [run for run in stored("microbench.json")["benchmarks"] if run["run_type"] == "iteration"]
    rows = list(csv.DictReader((WRITTEN / "microbench.csv").read_text().splitlines()))
    for name, expected in (
        ("microbench.json", [(run["name"], pytest.approx(run["real_time"] * 1e-9)) for run in runs]),
        ("microbench.csv", [(row["name"], float(row["seconds"])) for row in rows]),
    ):
        samples, devices = overheads.load_samples(WRITTEN / name)
        assert [(case, seconds) for case in samples for seconds in samples[case]] == expected
        assert (len(expected), devices) == (21, {"xlate emulator"})


def test_history_is_read_and_added_to(tmp_path):
    path = shutil.copy(WRITTEN / "history.sqlite", tmp_path / "history.sqlite")
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        rows = list(map(dict, database.execute("SELECT results.*, date FROM results JOIN runs ON run = id")))
    assert [row["benchmark"] for row in rows] == BENCHMARKS
    history.append(path, [Result("new-cuda", "", "hip", Side("cuda-emu"), Side("hip-emu"), Verdict.MATCH)])
    *old, new = history.History(path).records
    assert trimmed(list(map(dataclasses.asdict, old)), rows) == rows and (new.run, new.benchmark) == (2, "new-cuda")


def test_the_report_takes_verdicts_a_scan_and_the_history(tmp_path):
    path = shutil.copy(WRITTEN / "history.sqlite", tmp_path)
    done = xlate("report", WRITTEN / "verify.json", WRITTEN / "scan.json", "--history", path, "-o", "-")
    assert done.returncode == 0 and all(
        text in done.stdout for text in ("measure", "cudaFromTheFuture", 'id="history"')
    )


def test_a_recording_is_fresh_and_survives_a_rewrite(suite):
    project = suite / "sum-cuda"
    path = shutil.copy(WRITTEN / recording.FILE_NAME, project / recording.FILE_NAME)
    entries = recording.load(project)
    assert [entry.staleness(project) for entry in entries] == [None, None]
    for entry, factor in zip(entries, (3, 5), strict=True):
        (run, *_), _ = entry.observations(project, config.Settings())
        assert run.outcome.stdout.startswith(f"sum {64 * factor}\n") and run.traces[0].records
        assert run.files["last.txt"].read() == f"last {31.5 * factor}\n".encode()
    recording.store(project, entries[-1])
    assert_holds(path.read_text(), stored(recording.FILE_NAME))


def test_a_port_is_updated_and_its_edits_are_still_known(suite, tmp_path):
    source, port = suite / "sum-cuda", shutil.copytree(WRITTEN / "sum-hip", tmp_path / "sum-hip")
    edited = shutil.copytree(port, tmp_path / "edited")
    (edited / "main.cu").write_text("mine")
    for name in ("main.cu", "Makefile"):
        with (source / name).open("a") as file:
            file.write("\n#define NEWER\n")
    assert xlate("hipify", source, "-o", port).returncode == 0
    assert all((port / name).read_text().endswith("#define NEWER\n") for name in ("main.cu", "Makefile"))
    merged, text = xlate("hipify", source, "-o", edited), (edited / "main.cu").read_text()
    assert merged.returncode == 1 and "main.cu: conflict" in merged.stderr
    assert text.startswith("<<<<<<< your edits\nmine\n=======\n") and "#define NEWER" in text
