"""The SYCL rules against the support headers, under icpx."""

import re
import subprocess

from xlate.base.locations import SUPPORT
from xlate.toolchains import find

HEADERS = sorted(path.relative_to(SUPPORT) for path in (SUPPORT / "sycl").rglob("*.h"))


def test_every_new_name_exists_and_the_headers_give_no_warning_and_link_twice(tmp_path, sycl_rules):
    rules = [rule for name in sycl_rules.names for _, rule in sycl_rules.lookup(name)]
    renamed = {rule.replacement(name.rpartition("::")[2]) for rule in rules if rule.to for name in rule.names}
    renamed |= {f"{rule.to}::{member}" for rule in rules if rule.to for member in rule.members}
    namespaces = {"xlate::groups", "xlate::dpl", "xlate::dpl::cuda", "xlate::primitives"}
    namespaces |= {"xlate::cuda", "xlate::nvcuda", "xlate::dpl::placeholders", "xlate::dpl::random"}
    wanted = sorted({re.sub(r"[(<].*", "", name) for name in renamed if name.startswith("xlate::")} - namespaces)
    assert len(wanted) > 900
    lines = ["#include <bits/stdc++.h>", "using namespace std;", *(f'#include "{header}"' for header in HEADERS)]
    lines += [f"namespace probe{number} {{ using {name}; }}" for number, name in enumerate(wanted)]
    (tmp_path / "probe.cpp").write_text("\n".join(lines))
    flags = ["-fsycl", "-O1", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-c", f"-I{SUPPORT}"]
    done = subprocess.run(
        [*find.toolchain("sycl-dpcpp").compiler, *flags, "probe.cpp"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    symbols = subprocess.check_output(["nm", "--demangle", "probe.o"], cwd=tmp_path, text=True)
    assert "xlate" in symbols and re.findall(r"(?m) [BDRT] (.*)", symbols) == []
