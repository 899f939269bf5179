"""The key `rules` of xlate.toml."""

import json

import pytest
from helpers import MAKEFILE, write, xlate

import xlate as api
from xlate.base.errors import InputError
from xlate.checking.running.workshop import Request, Workshop
from xlate.project import config
from xlate.suite import tasks


def project(name):
    return {f"{name}/main.cu": "int n = ourCount();\n", f"{name}/Makefile": MAKEFILE}


def rule(to):
    return f"ourCount\t{to}\n"


@pytest.fixture
def suite(tmp_path):
    files = {"xlate.toml": 'rules = ["our rules/é.tsv"]', "our rules/é.tsv": rule("fromSuite")}
    return write(tmp_path / "suite", project("a-cuda") | project("b-cuda") | files)


@pytest.mark.parametrize(("command", "name"), [("hipify", "main.cu"), ("syclify", "main.cpp")])
def test_paths_start_at_the_file_that_has_them(suite, tmp_path, command, name):
    assert xlate(command, suite / "a-cuda", "-o", tmp_path / "out", cwd=tmp_path).returncode == 0
    assert "fromSuite()" in (tmp_path / "out" / name).read_text()


def test_a_single_file_has_the_rules_of_its_directory(suite):
    assert "+int n = fromSuite();" in xlate("hipify", suite / "a-cuda/main.cu", "--diff").stdout


def test_a_suite_is_ported_again_with_its_port_inside(suite):
    for _ in range(2):
        assert api.translate(suite, suite / "ports")["ready"]
        assert "fromSuite()" in (suite / "ports/b-hip/main.cu").read_text()


def test_the_command_line_takes_precedence(suite, tmp_path):
    write(tmp_path, {"given.tsv": rule("given")})
    assert "+int n = given();" in xlate("hipify", suite, "--diff", "--rules", tmp_path / "given.tsv").stdout


@pytest.mark.parametrize(("value", "call"), [('"near.tsv"', "near()"), ("[]", "ourCount()")])
def test_a_nearer_file_replaces_a_farther_one(suite, tmp_path, value, call):
    write(suite / "a-cuda", {"xlate.toml": f"rules = {value}", "near.tsv": rule("near")})
    api.translate(suite / "a-cuda", tmp_path / "out")
    assert call in (tmp_path / "out/main.cu").read_text()


def test_scan_sees_what_the_port_will(suite):
    unsupported = '[[rule]]\nid = "ours"\nnames = ["ourCount"]\nstatus = "unsupported"\nnote = "is ours"\n'
    write(suite, {"xlate.toml": 'rules = "no.toml"', "no.toml": unsupported})
    for scanned in (api.scan(suite), json.loads(xlate("scan", suite, "--format", "json").stdout)):
        assert {each["name"] for each in scanned["blockers"]} == {"ourCount"}


def test_only_verify_gives_each_project_its_own(suite):
    write(suite, {"xlate.toml": 'rules = "our rules"\n[benchmark.b]\nrules = "b.tsv"', "b.tsv": rule("forB")})
    workshop = Workshop(Request())
    benchmarks = tasks.benchmarks(tasks.find_projects([suite]), None, {})
    for benchmark, call in zip(benchmarks, [b"fromSuite", b"forB"], strict=True):
        assert any(call in (file.content or b"") for file in workshop.port(benchmark, "hip").files.values())
    done = xlate("hipify", suite, "--dry-run")
    assert done.returncode == 2 and "b-cuda have different `rules`" in done.stderr


@pytest.mark.parametrize(
    ("value", "said"),
    [('"absent.toml"', r"absent\.toml does not exist"), ("3", r"xlate\.toml:1: `rules`"), ('[""]', "not a path")],
)
def test_a_bad_value_is_a_clear_error(suite, value, said):
    write(suite, {"xlate.toml": f"rules = {value}"})
    with pytest.raises(InputError, match=said):
        api.translate(suite)


def test_a_port_whose_copy_of_the_key_leads_nowhere_still_has_its_settings(suite):
    write(suite, {"xlate.toml": 'rules = "absent.toml"\nrtol = 0.5'})
    assert config.load(suite / "a-cuda").rtol == 0.5


def test_one_program_cannot_have_rules_of_its_own(suite):
    write(suite, {"xlate.toml": '[benchmark.solver]\nrules = "our rules"'})
    with pytest.raises(InputError, match="for a whole project"):
        config.load(suite / "a-cuda", program="bin/solver")
