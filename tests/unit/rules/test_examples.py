"""The built-in rules against their own examples."""

import pytest

from xlate.base.locations import RULES
from xlate.porting.examples import translate_snippet
from xlate.rules import rule_files
from xlate.rules.rules import RuleSet

DIRECTORIES = {"hip": ["common", "hip"], "sycl": ["common", "sycl"], "cuda": ["cuda"]}
RULE_SETS = {target: RuleSet(target) for target in DIRECTORIES}


def written_rules(target):
    """Read as a user's files are, which validates them."""
    paths = [path for name in DIRECTORIES[target] for path in sorted((RULES / name).glob("*.toml"))]
    return [rule for file in rule_files.read(paths).files for rule in file.rules]


@pytest.mark.parametrize(
    ("target", "rule"),
    [pytest.param(target, rule, id=f"{target}-{rule.id}") for target in DIRECTORIES for rule in written_rules(target)],
)
def test_example(target, rule):
    result = translate_snippet(rule.example.before, RULE_SETS[target], rule)
    assert f"\n{result.text}".endswith(f"\n{rule.example.expected(target)}\n")
    assert result.reads_as(rule.example.expected(target))
    # An example has no build file that could take a rule's link flags.
    own = (each for each in result.port.diagnostics if not (rule.link and each.code.value == "X204"))
    found = {each.code.severity for each in own if each.path.endswith("example.cu")}
    assert found == {rule.status} - {"ported"}
    assert not rule.header or f"xlate_support/{rule.header}" in map(str, result.port.files)
