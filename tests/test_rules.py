"""The rules against their own examples and the real HIP headers, and users' rule files."""

import re
import subprocess

import pytest
from conftest import write

from xlate.base.diagnostics import Code
from xlate.base.errors import InputError
from xlate.base.locations import RULES, SUPPORT
from xlate.base.tables import table_rows
from xlate.rules import rule_files
from xlate.rules.rules import RuleSet
from xlate.toolchains import find

WRITTEN = RuleSet("hip").written
SUPPORT_HEADERS = sorted(f"hip/{path.name}" for path in (SUPPORT / "hip").iterdir() if path.name != "wavefront.h")


@pytest.mark.parametrize("rule", WRITTEN, ids=lambda rule: rule.id)
def test_example(rule, hipify):
    included = "#include <cub/cub.cuh>\n" if rule.match == "member" else ""
    included += "#include <cublas.h>\n" * ("handleless-blas" in rule.when_project_uses)
    port = hipify(f"{included}{rule.example.before}\n")
    assert f"\n{port.files['main.cu']}".endswith(f"\n{rule.example.after}\n") or port.code == f"{rule.example.after}\n"
    assert {found.code.severity for found in port.diagnostics} == {rule.status} - {"ported"}
    assert not rule.header or f"xlate_support/{rule.header}" in port.files


@pytest.mark.parametrize("target", ["hip", "sycl", "cuda"])
def test_the_built_in_files_are_valid(target):
    assert [rule for rules in rule_files.load(RULES / target) for rule in rules if rule.example] == RuleSet(
        target
    ).written


def compile_for_amd(tmp_path, source, *flags):
    (tmp_path / "probe.hip").write_text(source)
    command = [*find.toolchain("hip-amd").compiler, "--offload-arch=gfx90a", f"-I{SUPPORT}", *flags, "probe.hip"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def test_every_new_name_and_header_exists(tmp_path, rules):
    headers = {rule.to for rule in WRITTEN if rule.match == "include" and rule.to and "*" not in rule.to}
    headers -= {"rccl/rccl.h"}  # not among the installed headers
    includes = ["hip/hip_runtime.h", *sorted(headers), *SUPPORT_HEADERS]
    text = compile_for_amd(
        tmp_path,
        "".join(f"#include <{name}>\n" for name in includes),
        "-DHIPBLAS_V2",
        "-E",
        "-dD",
        "--cuda-device-only",
    )
    wanted = {row[1] for path in (RULES / "hip" / "derived").iterdir() for row in table_rows(path) if len(row) > 1}
    for rule in WRITTEN:
        if (
            rule.match != "include"
            and rule.to
            and not re.match(r"\d|.*[0)]$", rule.to)
            and not rule.header.startswith("cuda/")
        ):
            wanted |= {rule.replacement(name.rpartition("::")[2]).rpartition("::")[2] for name in rule.names}
    assert len(wanted) > 3000
    assert wanted - set(re.findall(r"\w+", text)) == {"", "__CLANG_RDC__"}


@pytest.mark.parametrize("header", SUPPORT_HEADERS)
def test_support_header_stands_alone_without_warnings(header, tmp_path):
    standard = "-std=c++17" if header == "hip/thrust.h" else "-std=c++11"
    flags = [standard, "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "--cuda-device-only"]
    assert compile_for_amd(tmp_path, f'#include "{header}"\n', *flags) == ""


def test_users_add_and_override_rules(tmp_path, hipify):
    files = {
        "names.tsv": "cudaFree\tmyFree\nvendorSort\tportSort\tis not stable\nvendorMagic\n",
        "calls.toml": """
            [[rule]]
            id = "swap"
            match = "call"
            names = ["vendorCopy"]
            arguments = 2
            template = "portCopy($2, $1)"
            [[rule]]
            id = "field"
            match = "member"
            names = ["cores"]
            to = "units"
        """,
    }
    own = RuleSet("hip", [write(tmp_path / "rules", files)])
    port = hipify("vendorCopy(cudaSuccess, f(a, b)); cudaFree(p.cores + cores); vendorSort(); vendorMagic();", own)
    assert port.code == "portCopy(f(a, b), hipSuccess); myFree(p.units + cores); portSort(); vendorMagic();"
    assert port.codes == ["X201", "X101"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[rule]]\nid = "a"\nnames = ["x"]\nmacth = "call"', "unknown key `macth`"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nstatus = "caveat"', "needs a `note`"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nmatch = "call"\ntemplate = "$2"\narguments = 1', "between 1 and"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nheader = "hip/none.h"', "no support header"),
        ("version = 2", "format version 2"),
        ("[[rule", "bad.toml"),
    ],
)
def test_bad_rule_file(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        RuleSet("hip", [write(tmp_path, {"bad.toml": text}) / "bad.toml"])


def test_every_code_is_documented():
    page = (RULES.parent / "docs" / "diagnostics.md").read_text()
    assert set(re.findall(r"^\| (X\d+)", page, re.MULTILINE)) == {code.value for code in Code}


def test_nothing_in_the_standard_library_is_called_unsupported(rules):
    text = subprocess.check_output(["g++", "-E", "-dD", "-x", "c++", "-"], input="#include <bits/stdc++.h>", text=True)
    found = [rules.plain(name) for name in set(re.findall(r"\w+", text))]
    assert "__cplusplus" in text
    assert [rule.id for rule in found if rule and rule.status != "ported"] == []
