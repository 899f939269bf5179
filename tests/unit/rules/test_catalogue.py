"""The catalogue agrees with itself, and the other lists of names agree with it."""

import re
from collections import Counter

import pytest
from helpers import REPOSITORY

from xlate.base.catalogue import names
from xlate.base.catalogue.libraries import Derivation, Include, IncludeFate, Library, Link, libraries, links
from xlate.base.locations import PACKAGE, RULES, SUPPORT
from xlate.base.tables import table_rows
from xlate.emulator import EMULATOR, FAMILIES
from xlate.rules.rules import TARGETS, Rule, RuleSet
from xlate.scanning.topics import topic_of
from xlate.tracing.calls import probes

ROWS = [names.row(name) for name in names.lines()]
RULE_SETS = {target: RuleSet(target) for target in TARGETS}
each_target = pytest.mark.parametrize("target", TARGETS)


def written_rules(name, target):
    """Those for the global `name`, apart from its row."""
    rules = (rule for scope, rule in RULE_SETS[target].lookup(name) if not scope and rule.example)
    return [rule for rule in rules if rule.match in ("name", "call", "template") and not rule.incidental]


def always_applies(rule):
    return rule.match == "name" and not (rule.when_project_uses or rule.only_on_host or rule.only_on_device)


def test_a_name_a_header_and_a_linked_library_stand_once():
    rows = [row[0] for path in names.DIRECTORY.glob("*.tsv") for row in table_rows(path)]
    headers = [name for library in libraries().values() for include in library.include for name in include.names]
    for listed in (rows, headers, [name for link in links() for name in link.names]):
        assert listed and [name for name, count in Counter(listed).items() if count > 1] == []


def test_every_family_has_an_entry_and_a_title():
    assert {row.family for row in ROWS} <= libraries().keys()
    for rules in RULE_SETS.values():
        assert {rule.family for rule in rules.written} <= libraries().keys()
    assert [family for family in libraries() if not topic_of("name", family).title] == []
    sorted_further = {family for row in table_rows(RULES / "topics.tsv") for family in row[1].split()}
    assert sorted_further - libraries().keys() == {"ptx", "launch", "build", "language"}


@each_target
def test_a_row_leaves_a_name_to_the_rules_just_when_they_decide(target):
    left = {row.name for row in ROWS if row.fate(target).cell == names.BY_RULE}
    assert left and [name for name in left if not RULE_SETS[target].lookup(name)] == []
    assert {row.name for row in ROWS if any(map(always_applies, written_rules(row.name, target)))} <= left


@each_target
def test_a_name_that_a_rule_always_rewrites_has_a_row(target):
    rewritten = {name for name in RULE_SETS[target].names if any(map(always_applies, written_rules(name, target)))}
    assert rewritten and [name for name in rewritten - names.lines().keys() if "SYCL" not in name] == []


@each_target
def test_the_support_headers_exist(target):
    headers = {rule.header for rule in RULE_SETS[target].written} | {link.sycl_only_with for link in links()}
    for library in libraries().values():
        headers.update(library.sycl_headers, library.sycl_flags)
    assert [header for header in headers if header and not (SUPPORT / header).is_file()] == []


def test_error_codes_become_those_that_calls_return():
    """HIP also has HIP_ERROR_NOT_INITIALIZED and its like, with other values."""
    codes = [row.new_name("hip") for row in ROWS if re.match("CUDA_ERROR_|cudaError[A-Z]", row.name)]
    assert len(codes) > 100 and [code for code in codes if code and not code.startswith("hipError")] == []


@each_target
def test_a_probed_call_is_probed_in_its_port(target):
    assert probes("cuda").keys() <= names.lines().keys()
    for name, probe in probes("cuda").items():
        for _, rule in RULE_SETS[target].lookup(name):
            if new := rule.replacement(name):
                assert probes(target).get(new.removeprefix("xlate::")) == probe, name


def test_the_emulator_has_the_headers_of_its_families_and_thrusts_tuples():
    includes = [include for family in FAMILIES - {"device"} for include in libraries()[family].include]
    includes = [each for each in includes if each.hip.status != "unsupported"]
    assert [each.names[0] for each in includes if not (EMULATOR / "cuda" / each.names[0]).is_file()] == []
    assert [each.hip.to for each in includes if not (EMULATOR / "hip" / each.hip.to).is_file()] == []
    headers = {str(path.relative_to(EMULATOR / "cuda")) for path in (EMULATOR / "cuda").rglob("*.h")}
    others = {name for name in headers if RULE_SETS["hip"].for_include(name)[0].family not in FAMILIES}
    assert others == {"thrust/pair.h", "thrust/tuple.h"}


def test_the_names_that_passes_look_for_are_in_the_catalogue():
    strings = (re.findall(r'"(cuda[A-Z]\w+)"', path.read_text()) for path in PACKAGE.rglob("*.py"))
    spelled = {word for found in strings for word in found}
    assert spelled and [word for word in spelled if not any(name.startswith(word) for name in names.lines())] == []


@pytest.mark.parametrize(
    ("page", "tables"), [("rules.md", [Rule]), ("catalogue.md", [Library, Include, IncludeFate, Link, Derivation])]
)
def test_every_key_is_documented(page, tables):
    documented = set(re.findall(r"[`.](\w+)`", (REPOSITORY / "docs" / page).read_text()))
    assert {key for table in tables for key in table.__struct_fields__} - documented == set()
