"""A scan as text, JSON and CSV."""

import dataclasses
import functools
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.errors import InputError
from xlate.base.version import __version__
from xlate.base.words import WITHOUT_FP64, counted
from xlate.report.text import columns, to_csv
from xlate.scanning.results import Scan, Tally

SCHEMA = 1
TABLES = ("apis", "families", "programs", "blockers", "unknown")
Table = tuple[list[str], list[list[object]]]
_SHOWN_PROGRAMS = 4


def _tallies(scan: Scan, tallies: Sequence[Tally], titles: list[str]) -> Table:
    rows: list[list[object]] = [
        [
            *(each.name, each.family)[: len(titles)],
            *(each.uses, len(each.programs)),
            *(cell for target in scan.targets for cell in (each.status[target], each.blocked[target])),
        ]
        for each in tallies
    ]
    return [*titles, "uses", "programs", *(title for t in scan.targets for title in (t, f"{t}_blocked"))], rows


def _listed(names: Sequence[str], most: int | None) -> str:
    return ", ".join([*names[:most], "..."] if most and len(names) > most else names)


def table(scan: Scan, name: str, most_programs: int | None = None) -> Table:
    listed = functools.partial(_listed, most=most_programs)
    if name in ("apis", "families"):
        return _tallies(scan, getattr(scan, name), ["api", "family"] if name == "apis" else ["family"])
    if name == "blockers":
        rows: list[list[object]] = [
            [each.target, each.name, each.unlocks, len(each.programs), listed(each.programs)] for each in scan.blockers
        ]
        return ["target", "blocker", "unlocks", "blocks", "programs"], rows
    if name == "unknown":
        rows = [[each.name, each.uses, len(each.programs), each.place] for each in scan.unknown]
        return ["name", "uses", "programs", "first_use"], rows
    rows = [
        [program.name, target, "ready" if outlook.ready else "blocked", listed(outlook.blockers)]
        for program in scan.programs
        for target, outlook in program.targets.items()
    ]
    return ["program", "target", "status", "blockers"], rows


def scan_csv(scan: Scan, name: str) -> str:
    return to_csv(*table(scan, name))


def scan_text(scan: Scan, name: str | None = None) -> str:
    """The table `name` in full, or else all tables, without the APIs and programs that port cleanly."""
    if name:
        return columns(*table(scan, name))
    troubled = dataclasses.replace(
        scan,
        apis=[each for each in scan.apis if set(each.status.values()) != {"ported"}],
        programs=[each for each in scan.programs if not all(outlook.ready for outlook in each.targets.values())],
    )
    headings = {
        "families": "Families",
        "apis": f"APIs that are unsupported or have a caveat, of {len(scan.apis)} in use",
        "programs": "Blocked programs",
        "blockers": "Blockers, by the programs that each would unlock",
        "unknown": "Names that look like CUDA's, and that no rule knows",
    }
    tables = ((heading, table(troubled, key, _SHOWN_PROGRAMS)) for key, heading in headings.items())
    ready = (
        f"{target}: {scan.ready(target)} of {counted(len(scan.programs), 'program')} ready\n" for target in scan.targets
    )
    shown = (f"{heading}\n{columns(*found)}\n" for heading, found in tables if found[1])
    return "".join([*shown, _missing_includes(scan), _switched_off(scan), _about_fp64(scan), *ready])


def _missing_includes(scan: Scan) -> str:
    every = (found for each in scan.programs for outlook in each.targets.values() for found in outlook.diagnostics)
    missing = dict.fromkeys(found for found in every if found.code in (Code.MISSING_FILE, Code.MISSING_HEADER))
    rows: list[list[object]] = [[f"{found.path}:{found.line}", found.reason] for found in missing]
    return f"Includes that lead nowhere\n{columns(['place', 'reason'], rows)}\n" if rows else ""


def _switched_off(scan: Scan) -> str:
    """By target and switch: the programs, and the first place."""
    groups: dict[tuple[str, str], dict[str, Diagnostic]] = defaultdict(dict)
    for program in scan.programs:
        for target, outlook in program.targets.items():
            for each in outlook.switched_off:
                switch = ", ".join(each.macros) or "(a file that is not compiled)"
                groups[target, switch].setdefault(program.name, each.diagnostic)
    rows: list[list[object]] = []
    for key, firsts in sorted(groups.items()):
        first = next(iter(firsts.values()))
        rows.append([*key, len(firsts), f"{first.path}:{first.line}", first.reason])
    titles = ["target", "macros", "programs", "first_use", "reason"]
    return f"Blockers in code that is switched off\n{columns(titles, rows)}\n" if rows else ""


def _about_fp64(scan: Scan) -> str:
    names = [each.name for each in scan.programs if any(outlook.needs_fp64 for outlook in each.targets.values())]
    heading = f"Programs whose SYCL kernels need fp64, which {WITHOUT_FP64} lack"
    return f"{heading}\n{len(names)} of {len(scan.programs)}: {_listed(names, _SHOWN_PROGRAMS)}\n\n" if names else ""


def scan_json(scan: Scan) -> str:
    fields = dataclasses.asdict(scan)
    for program, stored in zip(scan.programs, fields["programs"], strict=True):
        for target, outlook in program.targets.items():
            stored["targets"][target]["diagnostics"] = [found.fields() for found in outlook.diagnostics]
            stored["targets"][target]["switched_off"] = [each.fields() for each in outlook.switched_off]
    return json.dumps({"schema": SCHEMA, "xlate": __version__, **fields}, indent=2) + "\n"


def parse(report: dict[str, Any], path: Path) -> Scan:
    """The scan in `report`, which was read from `path`."""
    try:
        scan = msgspec.convert(report, Scan)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(
            f"{path} is from neither `xlate verify --json` nor `xlate scan --format json`: {error}"
        ) from error
    by_target = [set(each.targets) for each in scan.programs] + [set(each.status) for each in scan.apis + scan.families]
    if any(each != set(scan.targets) for each in by_target):
        raise InputError(f"{path} is damaged: not every entry has the targets {', '.join(scan.targets)}")
    return scan
