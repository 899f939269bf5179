"""One self-contained HTML page from scans, defects, verdicts and their history."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from xlate.base.version import __version__
from xlate.base.words import printable
from xlate.checking.defects.findings import Report
from xlate.checking.result import Result, Verdict
from xlate.report import kernels
from xlate.report.defects import summary
from xlate.report.html import plot
from xlate.report.verdicts.means import CAVEATS, means
from xlate.report.verdicts.summaries import tally
from xlate.scanning.results import Scan
from xlate.suite.history import Record

_TEMPLATES = Path(__file__).with_name("templates")
_SHOWN_RUNS = 20


def _tone(result: Result | Record) -> str:
    if result.failed:
        return "bad"
    return "good" if result.verdict == Verdict.MATCH and not result.flaky else "warn"


def _history(records: Sequence[Record], results: Sequence[Result]) -> dict[str, object]:
    """The latest runs of the benchmarks on the page, or of all if it has none."""
    wanted = {(result.benchmark, result.port.toolchain) for result in results}
    own = [each for each in records if not wanted or (each.benchmark, each.toolchain) in wanted]
    runs = dict(list({each.run: each.date for each in own}.items())[-_SHOWN_RUNS:])
    rows: dict[tuple[str, str], dict[int, Record]] = {}
    for each in own:
        if each.run in runs:
            rows.setdefault((each.benchmark, each.toolchain), {})[each.run] = each
    return {"runs": runs, "history": sorted(rows.items())}


def to_html(
    results: Sequence[Result] = (),
    scans: Sequence[Scan] = (),
    records: Sequence[Record] = (),
    defects: Report | None = None,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    matrix: dict[str, dict[str, list[tuple[int, Result]]]] = {}
    for number, result in enumerate(results):
        matrix.setdefault(result.benchmark, {}).setdefault(result.port.toolchain, []).append((number, result))
    script, style = ((_TEMPLATES / name).read_text() for name in ("filters.js", "style.css"))
    return environment.get_template("page.html").render(
        version=__version__,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(style),
        results=results,
        tally=tally(results),
        matrix=matrix,
        toolchains=list(dict.fromkeys(result.port.toolchain for result in results)),
        verdicts=[verdict.value for verdict in Verdict if any(result.verdict is verdict for result in results)],
        tone=_tone,
        plot=plot.ratio_plot(results),
        geometry=plot,
        kernel_titles=kernels.TITLES,
        kernel_rows=[(result, row) for result in results for row in kernels.kernel_rows(result)],
        means=[mean for mean in means(results) if mean.benchmarks > 1],
        caveats=[text for key, text in CAVEATS.items() if any(r.timings and r.timings.caveat == key for r in results)],
        scans=scans,
        defects=defects,
        defects_summary=summary(defects) if defects else "",
        **_history(records, results),
    )
