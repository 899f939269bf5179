"""Each format of results, with text that tries to be more than text."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
import yaml
from helpers import REPOSITORY, xlate

from xlate.checking.result import Result, Side, Verdict
from xlate.checking.timing.ratios import Measure, Timings
from xlate.cli.main import group
from xlate.report.verdicts import json_results
from xlate.report.verdicts.junit import to_junit
from xlate.report.verdicts.summaries import job_summary, results_csv

HOSTILE = '=cmd|</pre><script>window.ran=1</script><img src=x onerror="window.ran=1">]]>\x1b[2J\x00\udcff'
EXAMPLES = REPOSITORY / "docs" / "examples"


def result(name, verdict, toolchain="hip-amd", **more):
    return Result(name, f"/{name}", toolchain.partition("-")[0], Side("cuda-nvcc"), Side(toolchain), verdict, **more)


def timed(*port):
    return Timings([Measure.of("kernel", "s", [1.0] * len(port), list(port))])


RESULTS = [
    result("fast", Verdict.MATCH, timings=timed(0.5, 0.51, 0.49)),
    result("slow", Verdict.MATCH, timings=timed(1.9, 2.0, 1.8), flaky=True, notes=["flaky: attempt 1"]),
    result("slow", Verdict.BUILD_FAILED, "sycl-dpcpp", expected_to_fail=True, log="the compiler's words"),
    result(HOSTILE, Verdict.RUN_FAILED, reason=HOSTILE, details=HOSTILE),
    result("broken", Verdict.ENV_FAILED),
    result("fixed", Verdict.MATCH, expected_to_fail=True),
]


def test_junit_tells_a_broken_machine_from_a_failure():
    root = ElementTree.fromstring(to_junit(RESULTS).encode())
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["6", "2", "1", "1"]
    hostile, fixed = root.iter("failure")
    assert hostile.text.startswith(HOSTILE[:-6]) and "unexpected pass" in fixed.get("message")
    assert root.find(".//testcase[@name='slow']/flakyFailure") is not None


def test_csv_and_markdown_keep_text_as_text():
    rows = list(csv.DictReader(io.StringIO(results_csv(RESULTS))))
    assert rows[3]["benchmark"].startswith("'=cmd|") and rows[3]["failed"] == "true"
    assert float(rows[0]["slowdown_low"]) < 0.5 < float(rows[0]["slowdown_high"])
    summary = job_summary(RESULTS)
    assert summary.startswith("## xlate verify: 3 of 6 failed") and r"=cmd\|\</pre\>\<script\>" in summary


def test_json_of_this_and_earlier_releases_is_read_back(tmp_path):
    (tmp_path / "new.json").write_text(json_results.to_json(RESULTS))
    assert json_results.load(tmp_path / "new.json") == (None, RESULTS)
    sides = {"original": {"toolchain": "cuda-emu"}, "port": {"toolchain": "hip-amd"}}
    old = {"benchmark": "a", "path": "/a", "target": "hip", "verdict": "builds", "failed": False, **sides}
    (tmp_path / "old.json").write_text(json.dumps({"schema": 1, "results": [old, old | {"failed": True}]}))
    assert [each.failed for each in json_results.load(tmp_path / "old.json")[1]] == [False, True]


@pytest.mark.parametrize("text", ["", "[]", '{"schema": 2}', '{"schema": 1}', '{"schema": 1, "results": [3]}'])
def test_report_refuses_other_files(tmp_path, text):
    (tmp_path / "x.json").write_text(text)
    done = xlate("report", "x.json", cwd=tmp_path)
    assert done.returncode == 2 and "x.json" in done.stderr and not (tmp_path / "xlate-report.html").exists()


@pytest.mark.parametrize("name", ["github-actions.yml", "gitlab-ci.yml"])
def test_the_examples_use_options_that_exist(name):
    text = (EXAMPLES / name).read_text()
    lines = [line.split("xlate ")[1].split() for line in text.splitlines() if " xlate " in line]
    assert yaml.safe_load(text) and len(lines) >= 4
    for words in lines:
        command = group.get_command(None, words[0])
        command = command.commands[words[1]] if words[0] == "suite" else command
        assert {word for word in words if word[0] == "-"} <= {flag for each in command.params for flag in each.opts}
