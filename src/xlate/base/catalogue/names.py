"""The rows of `rules/api/FAMILY.tsv`: each of CUDA's names, with its fate in HIP and in SYCL."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from xlate.base.locations import RULES
from xlate.base.tables import versioned_lines

DIRECTORY = RULES / "api"
# The cells that are not a new name.
UNSUPPORTED = "-"
SAME = "="
REMOVED = "(removed)"
BY_RULE = "(rule)"
BY_PASS = "(pass)"
_BY_HAND = "by-hand"


@dataclass(frozen=True)
class Fate:
    """What a name becomes in one target."""

    cell: str = UNSUPPORTED
    header: str = ""
    note: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    family: str
    hip: Fate = Fate()
    sycl: Fate = Fate()
    by_hand: bool = False
    """Whether HIP's fate is written by hand. Otherwise scripts/derive_rules.py renews it."""

    def fate(self, target: str) -> Fate:
        return self.hip if target == "hip" else self.sycl

    def new_name(self, target: str) -> str | None:
        """Empty if the name is removed, and None if the row gives no new one."""
        cell = self.fate(target).cell
        return {UNSUPPORTED: None, BY_RULE: None, BY_PASS: None, REMOVED: "", SAME: self.name}.get(cell, cell)

    def line(self) -> str:
        cells = [self.name, self.hip.cell, self.sycl.cell]
        if self.by_hand:
            cells.append(_BY_HAND)
        for target, fate in (("hip", self.hip), ("sycl", self.sycl)):
            if fate.header:
                cells.append(f"{target}.header={fate.header}")
            if fate.note:
                cells.append(f"{target}.note={fate.note}")
        return "\t".join(cells)


def parse_row(family: str, line: str) -> Row:
    name, hip, sycl, *rest = line.split("\t")
    details = dict(cell.split("=", 1) for cell in rest if cell != _BY_HAND)
    return Row(
        name,
        family,
        Fate(hip, details.get("hip.header", ""), details.get("hip.note", "")),
        Fate(sycl, details.get("sycl.header", ""), details.get("sycl.note", "")),
        by_hand=_BY_HAND in rest,
    )


@functools.cache
def lines() -> Mapping[str, tuple[str, str]]:
    """By name, its family and its line. They are thousands, so a line is parsed only when it is asked for."""
    found = {}
    for path in sorted(DIRECTORY.glob("*.tsv")):
        family = path.stem
        for line in versioned_lines(path):
            if line and line[0] != "#":
                found[line.partition("\t")[0]] = family, line
    return found


def row(name: str) -> Row | None:
    found = lines().get(name)
    return parse_row(*found) if found else None


def rows_of(family: str) -> Iterator[Row]:
    return (parse_row(family, line) for its_family, line in lines().values() if its_family == family)


def rows_with_header(target: str) -> Iterator[Row]:
    return _rows_with(f"\t{target}.header=")


@functools.cache
def names_with_fate(target: str) -> frozenset[str]:
    """The names whose rows decide what they become, rather than leave it to a rule or a pass."""
    left = (row.name for row in _rows_with("\t(") if row.fate(target).cell in (BY_RULE, BY_PASS))
    return frozenset(lines()).difference(left)


def _rows_with(text: str) -> Iterator[Row]:
    return (parse_row(family, line) for family, line in lines().values() if text in line)
