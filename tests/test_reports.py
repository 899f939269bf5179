"""Each format of results, with text that tries to be more than text. The page is tried in Chromium."""

import csv
import io
import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from conftest import CORPUS, xlate
from playwright.sync_api import sync_playwright

from xlate.base.locations import locked, toolchains_dir
from xlate.checking.result import Result, Side, Verdict
from xlate.checking.timing.ratios import Measure, Timings
from xlate.cli.group import group
from xlate.report.verdicts import json_results
from xlate.report.verdicts.junit import to_junit
from xlate.report.verdicts.summaries import job_summary, results_csv
from xlate.suite import history
from xlate.toolchains.packages import install_conda

HOSTILE = '=cmd|</pre><script>window.ran=1</script><img src=x onerror="window.ran=1">]]>\x1b[2J\x00\udcff'
EXAMPLES = CORPUS.parent / "docs" / "examples"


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


def test_the_page_in_chromium(tmp_path, scene):
    real = scene("integer")
    assert real.first_difference
    (tmp_path / "verify.json").write_text(json_results.to_json([*RESULTS, real]))
    history.append(tmp_path / "history", RESULTS[:2])
    history.append(tmp_path / "history", [result("fast", Verdict.MISMATCH)])
    xlate("scan", CORPUS / "grid-barrier", "-o", tmp_path / "scan.json")
    assert xlate("report", "verify.json", "scan.json", "--history", "history", cwd=tmp_path).returncode == 0

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "the tests need Chromium; `make browser` installs it"
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=chromium).new_page(), []
        for kind in ("request", "pageerror", "console"):
            page.on(kind, lambda event: events.append(event))
        page.goto((tmp_path / "xlate-report.html").as_uri())
        assert len(events) == 1 and page.evaluate("window.ran") is None and not page.locator("img").count()

        def shown(selector):
            return page.locator(f"{selector}:visible").all_inner_texts()

        assert len(shown("#verdicts tbody tr")) == 6
        slow, fast = (point.bounding_box()["x"] for point in page.locator("#timings circle").all())
        assert fast < page.locator(".unity").first.bounding_box()["x"] < slow
        assert page.locator("#timings .interval").count() == 2
        assert shown("#history tbody tr:first-child .chip") == ["match", "mismatch"]
        failure = page.locator("#result-6")
        assert real.first_difference.kernel in failure.locator(".first").inner_text()
        assert all(f"{real.first_difference.kernel}<<<" in line for line in shown("#result-6 .here"))
        assert len(shown("#result-6 .here")) == 2 and "hipcc" in failure.locator(".log").text_content()
        assert HOSTILE[:-6] in page.locator("#result-3 .details").inner_text()

        page.select_option("#verdict", "match")
        assert shown("#verdicts tbody th") == ["fast", "slow", "fixed"]
        page.check("#problems")
        assert shown("#verdicts tbody th") == ["slow", "fixed"]
        assert shown(".apis tbody th") == ["cudaLaunchCooperativeKernel"]
        page.select_option("#toolchain", "sycl-dpcpp")
        assert shown(".empty") and not shown("article")
        page.reload()
        page.fill("#name", "FAS")
        assert shown("#verdicts tbody th") == ["fast"]


def test_the_github_example_passes_actionlint():
    prefix = toolchains_dir() / "actionlint"
    with locked(prefix):
        if not (shutil.which("actionlint") or (prefix / "bin/actionlint").exists()):
            install_conda(["actionlint"], prefix)
    path = f"{os.environ['PATH']}:{prefix / 'bin'}"
    done = subprocess.run(["actionlint", EXAMPLES / "github-actions.yml"], env={"PATH": path}, capture_output=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", ["github-actions.yml", "gitlab-ci.yml"])
def test_the_examples_use_options_that_exist(name):
    text = (EXAMPLES / name).read_text()
    lines = [line.split("xlate ")[1].split() for line in text.splitlines() if " xlate " in line]
    assert yaml.safe_load(text) and len(lines) >= 4
    for words in lines:
        command = group.get_command(None, words[0])
        command = command.commands[words[1]] if words[0] == "suite" else command
        assert {word for word in words if word[0] == "-"} <= {flag for each in command.params for flag in each.opts}
