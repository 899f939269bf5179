"""The SYCL rules against their own examples and the support headers."""

import re
import subprocess

import pytest

from xlate.base.locations import RULES, SUPPORT
from xlate.base.tables import table_rows
from xlate.rules.rules import RuleSet
from xlate.toolchains import find

WRITTEN = RuleSet("sycl").written
HEADERS = sorted(path.relative_to(SUPPORT) for path in (SUPPORT / "sycl").rglob("*.h"))


@pytest.mark.parametrize("rule", WRITTEN, ids=lambda rule: rule.id)
def test_example(rule, syclify):
    port = syclify("#include <cublas.h>\n" * ("handleless-blas" in rule.when_project_uses) + f"{rule.example.before}\n")
    assert port.code.strip() == rule.example.after
    assert {found.code.severity for found in port.diagnostics} == {rule.status} - {"ported"}
    assert not rule.header or f"xlate_support/{rule.header}" in port.files


def test_every_new_name_exists_and_the_headers_give_no_warning(tmp_path):
    renamed = {row[1] for path in (RULES / "sycl" / "renames").iterdir() for row in table_rows(path)}
    renamed |= {rule.replacement(name.rpartition("::")[2]) for rule in WRITTEN if rule.to for name in rule.names}
    renamed |= {f"{rule.to}::{member}" for rule in WRITTEN if rule.to for member in rule.members}
    namespaces = {"xlate::groups", "xlate::dpl", "xlate::dpl::cuda", "xlate::primitives"}
    wanted = sorted({re.sub(r"[(<].*", "", name) for name in renamed if name.startswith("xlate::")} - namespaces)
    assert len(wanted) > 900
    lines = ["#include <bits/stdc++.h>", "using namespace std;", *(f'#include "{header}"' for header in HEADERS)]
    lines += [f"namespace probe{number} {{ using {name}; }}" for number, name in enumerate(wanted)]
    (tmp_path / "probe.cpp").write_text("\n".join(lines))
    flags = ["-fsycl", "-O1", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{SUPPORT}"]
    done = subprocess.run(
        [*find.toolchain("sycl-dpcpp").compiler, *flags, "probe.cpp"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


def test_vendor_extensions_are_named_in_one_header():
    texts = {path.name: path.read_text() for part in ("sycl", "common") for path in (SUPPORT / part).rglob("*.h")}
    vendors = re.compile(r"sycl::ext::|ext_oneapi|ext_intel|__nvvm|__NVPTX__|__AMDGCN__|__builtin_sycl")
    assert [name for name, text in texts.items() if vendors.search(text)] == ["extensions.h"]


def test_a_name_without_a_rule_is_unsupported(syclify):
    port = syclify("int main() { cudaIpcGetMemHandle(0, 0); }")
    assert port.codes == ["X101"] and "cudaIpcGetMemHandle(0, 0)" in port.code


def test_a_part_of_a_library_that_ports_lack_is_located(syclify):
    port = syclify("void f() { thrust::shuffle(a, b, g); cub::DeviceScan::InclusiveSumByKey(p); thrust::sort(a, b); }")
    assert port.codes == ["X101", "X101"] and "thrust::shuffle" in port.code and "xlate::dpl::sort" in port.code


def test_a_library_is_linked_only_if_it_is_used(syclify):
    makefile = "main: main.cu\n\tnvcc main.cu -lcublas -lcufft\n"
    text = syclify({"main.cu": "#include <cufft.h>\n", "Makefile": makefile}).files["Makefile"]
    assert "-lmkl_sycl_dft" in text and "blas" not in text
