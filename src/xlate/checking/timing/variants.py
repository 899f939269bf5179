"""Other implementations of a benchmark, timed beside its port. Their results are not compared."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from xlate.base.errors import InputError
from xlate.building.driver import build
from xlate.building.systems.methods import by_script
from xlate.checking.result import Result, Side
from xlate.checking.running.runnable import Runnable
from xlate.checking.timing import sampling
from xlate.checking.timing.ratios import WALL, VariantTimings
from xlate.project.config import Variant
from xlate.project.projects import normalized


def add_variants(result: Result, port: Runnable, home: Path, patterns: Sequence[str]) -> None:
    """Time the port against each variant in its settings. A variant that fails only adds a note."""
    for name, variant in port.build.settings.variants.items():
        try:
            programs = [_ready(variant, name, port, home), port]
            plan = replace(sampling.plan(programs, ()), clocks=[WALL[0]])
            result.variants.append(
                VariantTimings(name, sampling.measures(*sampling.take_samples(programs, plan, patterns)))
            )
        except (InputError, OSError, sampling.TimedRunError) as error:
            result.notes.append(f"no timings of the variant {name}: {error}")


def _ready(variant: Variant, name: str, port: Runnable, home: Path) -> Runnable:
    """Build a variant, with the port's toolchain on its paths."""
    directory = normalized(home / variant.directory)
    if not directory.is_dir():
        raise InputError(f"{directory} is not a directory")
    settings = msgspec.structs.replace(port.build.settings, program=None, exit_status=0)
    built = build(
        directory, port.build.toolchain, settings, runs=[variant.run.split()], method=by_script(variant.build)
    )
    if not built.ok:
        raise InputError(f"it does not build: {built.first_error}")
    return Runnable(built, Side(name, commands=[variant.run]), port.access, port.scratch)
