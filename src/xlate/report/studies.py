"""A scan as text, JSON and CSV."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

from xlate.base.errors import InputError
from xlate.base.tables import read_json
from xlate.base.version import __version__
from xlate.base.words import counted
from xlate.report.text import columns, to_csv
from xlate.scanning.results import Study, Tally

SCHEMA = 1
TABLES = ("apis", "families", "programs", "blockers", "unknown")
Table = tuple[list[str], list[list[object]]]
_SHOWN_PROGRAMS = 4


def _tallies(study: Study, tallies: Sequence[Tally], titles: list[str]) -> Table:
    rows: list[list[object]] = [
        [
            *(each.name, each.family)[: len(titles)],
            *(each.uses, len(each.programs)),
            *(cell for target in study.targets for cell in (each.status[target], each.blocked[target])),
        ]
        for each in tallies
    ]
    return [*titles, "uses", "programs", *(title for t in study.targets for title in (t, f"{t}_blocked"))], rows


def table(study: Study, name: str, most_programs: int | None = None) -> Table:
    def listed(programs: Sequence[str]) -> str:
        return ", ".join([*programs[:most_programs], *["..."] * (len(programs) > (most_programs or len(programs)))])

    if name in ("apis", "families"):
        return _tallies(study, getattr(study, name), ["api", "family"] if name == "apis" else ["family"])
    if name == "blockers":
        rows: list[list[object]] = [
            [each.target, each.name, each.unlocks, len(each.programs), listed(each.programs)] for each in study.blockers
        ]
        return ["target", "blocker", "unlocks", "blocks", "programs"], rows
    if name == "unknown":
        rows = [[each.name, each.uses, len(each.programs), each.place] for each in study.unknown]
        return ["name", "uses", "programs", "first_use"], rows
    rows = [
        [program.name, target, "ready" if outlook.ready else "blocked", listed(outlook.blockers)]
        for program in study.programs
        for target, outlook in program.targets.items()
    ]
    return ["program", "target", "status", "blockers"], rows


def study_csv(study: Study, name: str) -> str:
    return to_csv(*table(study, name))


def study_text(study: Study, name: str | None = None) -> str:
    """One table in full. Or else all, without the APIs and programs that port with nothing to say."""
    if name:
        return columns(*table(study, name))
    troubled = dataclasses.replace(
        study,
        apis=[each for each in study.apis if set(each.status.values()) != {"ported"}],
        programs=[each for each in study.programs if not all(outlook.ready for outlook in each.targets.values())],
    )
    headings = {
        "families": "Families",
        "apis": f"APIs that are unsupported or have a caveat, of {len(study.apis)} in use",
        "programs": "Blocked programs",
        "blockers": "Blockers, by the programs that each would unlock",
        "unknown": "Names that look like CUDA's, and that no rule knows",
    }
    tables = ((heading, table(troubled, key, _SHOWN_PROGRAMS)) for key, heading in headings.items())
    ready = (
        f"{target}: {study.ready(target)} of {counted(len(study.programs), 'program')} ready\n"
        for target in study.targets
    )
    return "".join([*(f"{heading}\n{columns(*found)}\n" for heading, found in tables if found[1]), *ready])


def study_json(study: Study) -> str:
    fields = dataclasses.asdict(study)
    for program, stored in zip(study.programs, fields["programs"], strict=True):
        for target, outlook in program.targets.items():
            stored["targets"][target]["diagnostics"] = [found.fields() for found in outlook.diagnostics]
    return json.dumps({"schema": SCHEMA, "xlate": __version__, **fields}, indent=2) + "\n"


def load(path: Path) -> Study:
    try:
        study = msgspec.convert(read_json(path, SCHEMA), Study)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(
            f"{path} is from neither `xlate verify --json` nor `xlate scan --format json`: {error}"
        ) from error
    by_target = [set(each.targets) for each in study.programs] + [
        set(each.status) for each in study.apis + study.families
    ]
    if any(each != set(study.targets) for each in by_target):
        raise InputError(f"{path} is damaged: not every entry has the targets {', '.join(study.targets)}")
    return study
