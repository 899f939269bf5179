"""Cluster files, and the job scripts made of them."""

import os

import pytest
from helpers import write

from xlate.suite import cluster


@pytest.mark.parametrize(
    ("scheduler", "submit", "wanted"),
    [
        ("slurm", "sbatch", ["#SBATCH --partition=gpu", "#SBATCH --gpus-per-node=4", "#SBATCH -C a100"]),
        ("pbs", "qsub", ["ngpus=4", "#PBS -C a100"]),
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
    assert (executor.available_accelerators, executor.max_workers_per_node) == (["0", "1", "2", "3"], 4)
    executor.provider.script_dir = str(tmp_path)
    executor.provider.submit("the-workers", 1)
    assert all(line in (tmp_path / "job").read_text() for line in [*wanted, "ml x", "the-workers", "XLATE_CACHE="])
