"""Ports that aim at the weak spots of a comparison. Each one's what.txt names its trap."""

import subprocess

import pytest
from helpers import CASES, sampled

from xlate.checking.running.workshop import Benchmark
from xlate.checking.verifier import Verification
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate
from xlate.project.config import Settings

VERDICTS = CASES / "verdicts"
# For a port that the program's sed script has changed: the verdict, and words of its reason or its notes.
CHANGED = {
    "all-nan": ("inconclusive", "`d` holds nothing but NaN"),
    "alloc-per-batch": ("mismatch", "the buffer allocated at"),
    "array-surface": ("mismatch", "a[0] is -777.0, not 0.0"),
    "atomic-float-5pct": ("mismatch", "kernel `k`"),
    "big-float": ("match", "4194304 of them one by one"),
    "diff-cubic": ("mismatch", "250 lines differ"),
    "dropped-barrier": ("mismatch", "only when threads run from the last"),
    "dropped-launch": ("mismatch", "launches `k` (main.cu:9) 1 time, and the port never"),
    "dropped-memset": ("mismatch", "only when fresh memory is not zeros"),
    "dropped-sync": ("mismatch", "work is held back"),
    "file-image": ("mismatch", "out.raw differs from byte 0"),
    "host-register": ("mismatch", "m[9] is 10.0, not 9.0"),
    "int-in-void": ("mismatch", "kernel `k`"),
    "late-frame": ("match", "1904 late copies by sums alone"),
    "out-of-bounds": ("mismatch", "96 bytes past the end of `d`"),
    "printed-small": ("mismatch", "became -8.000000e-07"),
    "sentinel-median": ("mismatch", "400 of 1024 elements differ"),
    "stderr-error": ("mismatch", "only the port reports an error"),
    "timing-columns": ("match", "masked 5 timed"),
    "timing-word": ("mismatch", "4 lines differ"),
    "varying-excuses": ("mismatch", "d[500] is -999, not 500"),
    "zero-no-launch": ("inconclusive", "launches no kernel"),
}
NO_EVIDENCE = {"all-nan", "zero-no-launch"}
RIGHT = sorted(
    {path.parent.name for path in VERDICTS.glob("*/main.cu")}
    - NO_EVIDENCE
    - {"stale-inputs", "truncated-build", "wrong-error-summary"}
)


def verified(workshop, name, port=None, toolchain="hip-emu"):
    return Verification(workshop, Benchmark(VERDICTS / name, Settings(), port), "cuda-emu", toolchain).check()


@pytest.mark.parametrize("name", sampled(CHANGED, ["array-surface", "timing-word"]))
def test_a_changed_port(name, workshop, rules, tmp_path):
    write_port(translate([VERDICTS / name], rules), tmp_path / "port")
    (script,) = (VERDICTS / name).glob("*.sed")
    subprocess.run(["sed", "-i", "-f", script, tmp_path / "port/main.cu"], check=True)
    result, (verdict, words) = verified(workshop, name, tmp_path / "port"), CHANGED[name]
    assert result.verdict == verdict and words in " ".join([result.reason, *result.notes]), (
        result.reason,
        result.notes,
    )


@pytest.mark.parametrize("name", sampled(RIGHT, ["clock-loop-copies", "seed-helper-slow", "threads-jitter-quiet"]))
def test_a_right_port_matches(name, workshop):
    result = verified(workshop, name)
    assert result.verdict == "match", (result.reason, result.notes)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["array-surface", "device-printf", "host-register", "verify-cpu-name"])
@pytest.mark.parametrize("toolchain", ["hip-amd-cpu", "sycl-dpcpp"])
def test_a_right_port_matches_with_a_vendors_compiler(name, toolchain, workshop):
    result = verified(workshop, name, toolchain=toolchain)
    assert (result.verdict, result.evidence.device_data_suffices) == ("match", True), (result.reason, result.notes)
