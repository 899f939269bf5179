"""Microbenchmarks as a table, CSV, and Google Benchmark's JSON."""

import csv
import datetime
import json
import math
import os
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from xlate.base.errors import InputError
from xlate.base.locations import cpu_count
from xlate.base.tables import read_text
from xlate.base.version import __version__
from xlate.microbench.measure import Case
from xlate.microbench.regressions import Change
from xlate.report.text import columns, to_csv
from xlate.report.verdicts.means import CAVEATS
from xlate.toolchains.model import AMD_ON_CPU

VERSION = 1
_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


def _devices(cases: Sequence[Case]) -> dict[str, str]:
    return {case.toolchain: case.device for case in cases}


def overheads_table(cases: Sequence[Case], changes: Mapping[str, Change]) -> str:
    def row(case: Case) -> Iterator[object]:
        rate, found = case.rate(case.median), changes.get(case.name)
        yield from (case.toolchain, case.operation, case.bytes or "", case.timer)
        yield from (f"{seconds * 1e6:12.2f}" for seconds in (case.median, min(case.seconds), case.deviation))
        yield f"{rate / 1e9:8.2f}" if rate else ""
        if changes:
            yield found or "new"

    times = (title.rjust(12) for title in ("median us", "least us", "stddev us"))
    titles = ["toolchain", "operation", "bytes", "timer", *times, "    GB/s"]
    if changes:
        titles.append("new / old")
    notes = [f"{toolchain} on {device}" for toolchain, device in _devices(cases).items()]
    if any(case.toolchain.endswith(("-emu", AMD_ON_CPU)) for case in cases):
        notes.append(CAVEATS["emulator"])
    return columns(titles, (list(row(case)) for case in cases)) + "\n".join(["", *notes, ""])


def overheads_csv(cases: Sequence[Case]) -> str:
    """A row for each sample."""
    rows = (
        (case.name, case.toolchain, case.device, case.operation, case.bytes, case.timer, number, seconds)
        for case in cases
        for number, seconds in enumerate(case.seconds)
    )
    return to_csv(("name", "toolchain", "device", "operation", "bytes", "timer", "repetition", "seconds"), rows)


def _runs(case: Case, family: int) -> Iterator[dict[str, object]]:
    def run(name: str, kind: str, seconds: float, **more: object) -> dict[str, object]:
        place = {"name": name, "family_index": family, "per_family_instance_index": 0, "run_name": case.name}
        rate = None if name.endswith("stddev") else case.rate(seconds)
        counts = {"run_type": kind, "repetitions": len(case.seconds), "threads": 1, "iterations": case.calls}
        times = {"real_time": seconds * 1e9, "cpu_time": seconds * 1e9, "time_unit": "ns"}
        return place | counts | more | times | {"label": case.device} | ({"bytes_per_second": rate} if rate else {})

    yield from (run(case.name, "iteration", seconds, repetition_index=n) for n, seconds in enumerate(case.seconds))
    aggregates = {"mean": statistics.fmean(case.seconds), "median": case.median, "stddev": case.deviation}
    for name, seconds in aggregates.items() if len(case.seconds) > 1 else ():
        yield run(f"{case.name}_{name}", "aggregate", seconds, aggregate_name=name, aggregate_unit="time")


def overheads_json(cases: Sequence[Case]) -> str:
    context = {
        "date": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "host_name": os.uname().nodename,
        "executable": "xlate microbench",
        "num_cpus": cpu_count(),
        "library_build_type": "release",
        "json_schema_version": VERSION,
        "xlate": __version__,
    }
    runs = [run for family, case in enumerate(cases) for run in _runs(case, family)]
    return json.dumps({"context": context, "benchmarks": runs}, indent=2) + "\n"


def load_samples(path: Path) -> tuple[dict[str, list[float]], set[str]]:
    """The seconds of each case in an earlier JSON or CSV, and its devices."""
    text, samples = read_text(path), defaultdict(list)
    try:
        if text.lstrip().startswith("{"):
            runs = (run for run in json.loads(text)["benchmarks"] if run.get("run_type") != "aggregate")
            rows = [(run["name"], run["real_time"] * _UNITS[run["time_unit"]], run.get("label", "")) for run in runs]
        else:
            rows = [(row["name"], float(row["seconds"]), row["device"]) for row in csv.DictReader(text.splitlines())]
        for name, seconds, _ in rows:
            if not math.isfinite(seconds):
                raise ValueError(f"{name} took {seconds}")
            samples[name].append(seconds)
        return dict(samples), {device for _, _, device in rows}
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise InputError(f"{path} is not the JSON or CSV of `xlate microbench` ({error!r})") from error
