"""`xlate microbench`."""

import csv
import json

import pytest
from helpers import xlate

COMMAND = ("microbench", "--toolchain", "hip-emu", "--sizes", "4,64K", "--repeat", "3")
OPERATIONS = "startup stream_create malloc copy_h2d copy_d2h copy_d2d fill launch device_synchronize event_record"


def test_formats_and_comparison(tmp_path):
    assert xlate(*COMMAND, "-o", tmp_path / "old.json").returncode == 0
    report = json.loads((tmp_path / "old.json").read_text())
    runs = [run for run in report["benchmarks"] if run["run_name"] == "hip-emu/copy_h2d/65536/device"]
    assert [run.get("repetition_index", run.get("aggregate_name")) for run in runs] == [
        0,
        1,
        2,
        "mean",
        "median",
        "stddev",
    ]
    assert runs[0]["bytes_per_second"] == pytest.approx(65536e9 / runs[0]["real_time"])
    assert set(OPERATIONS.split()) <= {run["name"].split("/")[1] for run in report["benchmarks"]}

    for run in report["benchmarks"]:
        run["real_time"] = 1e-3 if "first_launch" in run["name"] else 1e12
    (tmp_path / "old.json").write_text(json.dumps(report))
    done = xlate(*COMMAND, "--compare", tmp_path / "old.json", "--format", "csv", "--timer", "host")
    assert done.returncode == 1 and "regression: hip-emu/first_launch/host" in done.stderr
    assert "1 regression in" in done.stderr
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert {row["timer"] for row in rows} == {"host"} and len(rows) == 3 * len({row["name"] for row in rows})

    (tmp_path / "old.csv").write_text(done.stdout.replace("hip-emu", "hip-amd"))
    done = xlate(*COMMAND, "--compare", tmp_path / "old.csv")
    assert done.returncode == 2 and "nothing was compared" in done.stderr


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [(["--sizes", "big"], 2, "not a list of sizes"), (["--toolchain", "hip-amd"], 3, "no AMD GPU")],
)
def test_refusals(options, status, said):
    done = xlate("microbench", *options)
    assert done.returncode == status and said in done.stderr


@pytest.mark.exhaustive
def test_sycl_on_the_cpu():
    done = xlate("microbench", "--toolchain", "sycl-dpcpp", "--sizes", "4K", "--repeat", "1")
    assert done.returncode == 0 and "copy_d2d" in done.stdout
