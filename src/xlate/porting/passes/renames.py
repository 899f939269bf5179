"""The catalogue's rules, as a pass."""

from xlate.porting.draft import Draft, each_file
from xlate.rules.engine import apply_rules
from xlate.rules.unit import Unit


@each_file
def rename(draft: Draft, unit: Unit) -> None:
    apply_rules(unit)
