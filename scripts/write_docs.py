"""Write docs/apis.md, and the table in docs/diagnostics.md, from the rules. With --check, fail if they are stale."""

import argparse
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from xlate.base.diagnostics import Code
from xlate.base.tables import table_rows
from xlate.rules.rules import NAMESPACES, TARGETS, RuleSet
from xlate.scanning import mappings
from xlate.scanning.results import STATUSES
from xlate.scanning.topics import topic_of

DOCS = Path(__file__).resolve().parents[1] / "docs"
INTRODUCTION = """\
# Supported APIs

`python scripts/write_docs.py` writes this page from [the catalogue](catalogue.md). `xlate explain NAME` shows what a
name becomes. A name counts with the status of its plain use; a rule may differ for one form of call.
The names are those in NVIDIA's headers. For Thrust, CUB, cooperative groups, `wmma` and libcu++ that is what their
namespaces declare, helpers included, and the members of CUB's algorithms; `cuda::std` is left out.

| Family | Names | HIP ported | caveat | unsupported | SYCL ported | caveat | unsupported |
|---|--:|--:|--:|--:|--:|--:|--:|"""


def statuses() -> dict[str, dict[str, tuple[str, ...]]]:
    """By family and name, the status for each target. A name that one target has no rule for stays as it is there."""
    rule_sets = [RuleSet(target) for target in TARGETS]
    families: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for name in sorted({name for rules in rule_sets for name in mappings.known_names(rules)}):
        found = [mappings.mappings(name, rules) for rules in rule_sets]
        if rule := next((each[-1].rule for each in found if each and not each[-1].rule.incidental), None):
            families[topic_of(name, rule.family).title][name] = tuple(e[-1].status if e else "ported" for e in found)
    for name, family, *cells in table_rows(NAMESPACES):
        found = [mappings.mappings(name, rules) for rules in rule_sets]
        fates = (_status(each, cell) for each, cell in zip(found, cells, strict=False))
        families[topic_of(name, family).title][name] = tuple(fates)
    return dict(sorted(families.items(), key=lambda item: item[0].lower()))


def _status(found: list[mappings.Mapping], cell: str) -> str:
    """That of a name in one of NVIDIA's C++ libraries, given its rules and whether the target's headers have it."""
    return "unsupported" if cell == "-" else found[-1].status if found else "ported"


def api_page() -> Iterator[str]:
    families = statuses()
    yield INTRODUCTION
    for family, names in families.items():
        counts = Counter((place, status) for pair in names.values() for place, status in enumerate(pair))
        cells = (counts[place, status] for place in range(len(TARGETS)) for status in STATUSES)
        yield f"| {family} | {len(names)} | {' | '.join(map(str, cells))} |"
    yield "\nThe lists leave out the names that neither target has."
    for family, names in families.items():
        groups = sorted(set(names.values()) - {("unsupported", "unsupported")})
        if not groups:
            continue
        yield f"\n<details><summary>{family}</summary>"
        for pair in groups:
            listed = " ".join(name for name in names if names[name] == pair)
            yield f"\nHIP {pair[0]}, SYCL {pair[1]}:\n\n```\n{textwrap.fill(listed, 120, break_on_hyphens=False)}\n```"
        yield "\n</details>"


def diagnostics_page() -> Iterator[str]:
    yield (DOCS / "diagnostics.md").read_text().partition("\n| X")[0]
    yield from (f"| {code.value} | {code.severity} | {code.meaning} |" for code in Code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, lines in (("apis.md", api_page()), ("diagnostics.md", diagnostics_page())):
        text = "\n".join(lines) + "\n"
        if not check:
            (DOCS / name).write_text(text)
        elif (DOCS / name).read_text() != text:
            sys.exit(f"docs/{name} is stale. Run `python scripts/write_docs.py`.")


if __name__ == "__main__":
    main()
