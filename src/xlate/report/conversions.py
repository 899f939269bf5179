"""The statistics of `xlate-hipify-perl`, under the labels that scripts around hipify-perl look for."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from xlate.rules.rules import RuleSet
from xlate.rules.unit import ApiUse
from xlate.scanning.mappings import mappings


class Statistics(NamedTuple):
    """The counts of renames, lines and warnings in one file or several."""

    renames: Counter[tuple[str, str]]
    lines: int
    warnings: int

    @classmethod
    def of(cls, uses: Iterable[ApiUse], rules: RuleSet, ported: str, lines: int, warnings: int) -> "Statistics":
        renames = Counter[tuple[str, str]]()
        for name, count in Counter(name for _, name, _, status in uses if status != "unsupported").items():
            candidates = (each.to.partition(" with ")[0].partition("(")[0] for each in mappings(name, rules))
            new = next((each for each in candidates if each and each in ported), name)
            if new != name:
                renames[name, new] += count
        return cls(renames, lines, warnings)

    def plus(self, other: "Statistics") -> "Statistics":
        return Statistics(self.renames + other.renames, self.lines + other.lines, self.warnings + other.warnings)

    def text(self, name: str) -> str:
        head = (
            f"\n[HIPIFY] info: file '{name}' statistics:",
            f"  CONVERTED refs count: {self.renames.total()}",
            f"  TOTAL lines of code: {self.lines}",
            f"  WARNINGS: {self.warnings}",
            "[HIPIFY] info: CONVERTED refs by names:",
        )
        return "\n".join([*head, *(f"  {old} => {new}: {n}" for (old, new), n in sorted(self.renames.items()))])
