"""The HIP rules and support headers against the real headers."""

import re
import subprocess

import pytest

from xlate.base.locations import RULES, SUPPORT
from xlate.rules.rules import RuleSet
from xlate.toolchains import find, rocm

WRITTEN = RuleSet("hip").written
WITH_BOTH_VERSIONS = pytest.mark.parametrize("older", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
SYSTEM_HEADER = r"/usr/include/(?!c\+\+|cuda|crt)"
SUPPORT_HEADERS = sorted(f"hip/{path.name}" for path in (SUPPORT / "hip").iterdir() if path.name != "wavefront.h")


def compile_for_amd(tmp_path, source, *flags, older=False):
    (tmp_path / "probe.hip").write_text(source)
    toolchain = rocm.older() if older else find.toolchain("hip-amd")
    command = [*toolchain.compiler, "--offload-arch=gfx90a", f"-I{SUPPORT}", *flags, "probe.hip"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@WITH_BOTH_VERSIONS
def test_every_new_name_and_header_exists(older, tmp_path, rules):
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
        older=older,
    )
    wanted = set()
    for rule in (rule for name in rules.names for _, rule in rules.lookup(name)):
        if (
            rule.match != "include"
            and rule.to
            and not re.match(r"\d|.*[0)]$", rule.to)
            and not rule.header.startswith("cuda/")
            and not (older and "ROCm 7" in rule.note)
        ):
            wanted |= {rule.replacement(name.rpartition("::")[2]).rpartition("::")[2] for name in rule.names}
    assert len(wanted) > 3000
    # The macros of hip/scoped_atomics.h drop their scope argument.
    wanted = {name for name in wanted if not name.startswith("__NV_THREAD_SCOPE_")}
    assert wanted - set(re.findall(r"\w+", text)) == {"__CLANG_RDC__"}


@pytest.mark.parametrize("header", SUPPORT_HEADERS)
@WITH_BOTH_VERSIONS
def test_support_header_stands_alone_without_warnings(header, older, tmp_path):
    standard = "-std=c++17" if header in ("hip/thrust.h", "hip/cub_warps.h") else "-std=c++11"
    flags = [standard, "-Wall", "-Wextra", "-Werror", "-Qunused-arguments", "-fsyntax-only", "--cuda-device-only"]
    assert compile_for_amd(tmp_path, f'#include "{header}"\n', *flags, older=older) == ""


def test_all_that_nvcc_declares_unasked_is_in_hipcc_or_in_the_table(tmp_path):
    def declared(text):
        pieces = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
        system = (text for path, text in zip(pieces[1::2], pieces[2::2], strict=True) if re.match(SYSTEM_HEADER, path))
        return set(re.findall(r"(?:extern [^;(]*?|#define )\b([a-zA-Z]\w*) ?\(", "".join(system)))

    nvcc = [*find.toolchain("cuda-nvcc").compiler, "-E", "-Xcompiler", "-dD", "-x", "cu", "/dev/null"]
    hipcc = compile_for_amd(tmp_path, "", "-E", "-dD", "--cuda-host-only", "-o", "-")
    lacking = declared(subprocess.check_output(nvcc, text=True)) - declared(hipcc)
    lacking -= {"isascii_l", "toascii_l"}  # glibc hides these macros once a C++ header has been read
    assert {"strlen", "assert"} <= lacking <= set(re.findall(r"\w+", (RULES / "hip/implicit.tsv").read_text()))


def test_no_mode_that_a_library_refuses_is_ported_in_silence(rules, tmp_path):
    """Those that only forbid a lower precision are what rocBLAS does anyway."""
    source = "#include <hipblas/hipblas.h>\n#include <hipblaslt/hipblaslt.h>\n"
    text = compile_for_amd(tmp_path, source, "-E", "-C", "--cuda-host-only", "-o", "-")
    refused = re.findall(r"(?im)^ *HIP(BLAS\w+)[^/\n]*/\*(?:.*not (?:yet )?supported in roc|\*<Not supported)", text)
    silent = {name for name in refused if (rule := rules.plain(f"CU{name}")) and rule.status == "ported"}
    assert len(refused) > 4 and silent == {"BLAS_PEDANTIC_MATH", "BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION"}


def test_blas_modes_become_those_that_rocblas_takes(tmp_path):
    """In C, as libraries that wrap cuBLAS often are."""
    (tmp_path / "modes.c").write_text("""
        #include "hip/blas.h"
        int main(void) {
          return xlate_math_mode(HIPBLAS_TF32_TENSOR_OP_MATH) != HIPBLAS_DEFAULT_MATH ||
                 xlate_compute_type(HIPBLAS_COMPUTE_32F_FAST_TF32) != HIPBLAS_COMPUTE_32F ||
                 xlate_compute_type(HIPBLAS_COMPUTE_64F_PEDANTIC) != HIPBLAS_COMPUTE_64F ||
                 xlate_compute_type(HIPBLAS_COMPUTE_16F) != HIPBLAS_COMPUTE_16F;
        }
    """)
    headers = find.toolchain("hip-amd").environment["ROCM_PATH"] + "/include"
    command = ["cc", "-D__HIP_PLATFORM_AMD__", f"-I{headers}", f"-I{SUPPORT}", "modes.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert subprocess.call([tmp_path / "a.out"]) == 0


def test_nothing_in_the_standard_library_is_called_unsupported(rules):
    text = subprocess.check_output(["g++", "-E", "-dD", "-x", "c++", "-"], input="#include <bits/stdc++.h>", text=True)
    found = [rules.plain(name) for name in set(re.findall(r"\w+", text))]
    assert "__cplusplus" in text
    assert [rule.id for rule in found if rule and rule.status != "ported"] == []
