"""The HTML report, in Chromium."""

import shutil

from helpers import corpus, xlate
from playwright.sync_api import sync_playwright

from xlate.checking.result import Result, Side, Verdict
from xlate.checking.timing.ratios import Measure, Timings
from xlate.report.verdicts import json_results
from xlate.suite import history

HOSTILE = '=cmd|</pre><script>window.ran=1</script><img src=x onerror="window.ran=1">]]>\x1b[2J\x00\udcff'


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


def test_the_page_in_chromium(tmp_path, scene):
    real = scene("integer")
    assert real.first_difference
    (tmp_path / "verify.json").write_text(json_results.to_json([*RESULTS, real]))
    history.append(tmp_path / "history", RESULTS[:2])
    history.append(tmp_path / "history", [result("fast", Verdict.MISMATCH)])
    xlate("scan", corpus("grid-barrier"), "-o", tmp_path / "scan.json")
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
