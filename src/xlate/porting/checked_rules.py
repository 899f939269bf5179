"""Load the rules for a target, and check the examples of the user's own."""

from collections.abc import Sequence
from pathlib import Path

from xlate.rules.rules import RuleSet


def load_rules(target: str, paths: Sequence[Path] = ()) -> RuleSet:
    """The built-in rules, and those of the user's files and directories `paths`."""
    return RuleSet(target, paths)
