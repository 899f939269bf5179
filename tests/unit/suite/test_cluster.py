"""Cluster files, and the job scripts made of them."""

import os

import pytest
from helpers import write

from xlate.base.errors import InputError
from xlate.suite import cluster


@pytest.mark.parametrize(
    ("scheduler", "submit", "wanted"),
    [
        ("slurm", "sbatch", ["#SBATCH --partition=gpu", "#SBATCH --gpus-per-node=4", "#SBATCH -C a100"]),
        ("pbs", "qsub", ["select=1:ncpus=8:ngpus=4", "#PBS -C a100"]),
    ],
)
def test_the_script_for_a_scheduler(tmp_path, monkeypatch, scheduler, submit, wanted):
    text = (
        f'scheduler = "{scheduler}"\ngpus_per_node = 4\nqueue = "gpu"\ndirectives = ["-C a100"]\nworker_init = "ml x"'
    )
    stand_in = f'#!/bin/sh\nfor last; do :; done; cp "$last" {tmp_path}/job; echo Submitted batch job 1\n'
    write(tmp_path, {"cluster.toml": text, submit: stand_in})
    (tmp_path / submit).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (executor,) = cluster.configuration(cluster.load(tmp_path / "cluster.toml"), str(tmp_path)).executors
    assert (executor.available_accelerators, executor.max_workers_per_node) == ([], 4)
    executor.provider.script_dir = str(tmp_path)
    executor.provider.submit("the-workers", 1)
    assert all(line in (tmp_path / "job").read_text() for line in [*wanted, "ml x", "the-workers", "XLATE_CACHE="])


@pytest.mark.parametrize(
    ("keys", "cpus"), [("", 1), ("workers_per_node = 6", 6), ("gpus_per_node = 4\ncpus_per_node = 64", 64)]
)
def test_a_pbs_job_has_a_cpu_for_each_worker(tmp_path, keys, cpus):
    loaded = cluster.load(write(tmp_path, {"c.toml": f'scheduler = "pbs"\n{keys}'}) / "c.toml")
    assert cluster.configuration(loaded, str(tmp_path)).executors[0].provider.cpus_per_node == cpus


def test_too_few_cpus_are_refused(tmp_path):
    with pytest.raises(InputError, match="`cpus_per_node` must be at least 4"):
        cluster.load(write(tmp_path, {"c.toml": "gpus_per_node = 4\ncpus_per_node = 2"}) / "c.toml")
