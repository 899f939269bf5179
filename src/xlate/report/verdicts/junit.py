"""Verdicts as JUnit XML: a test suite for each toolchain, and a case for each benchmark."""

from collections.abc import Sequence
from xml.etree import ElementTree

from xlate.base.words import printable
from xlate.checking.result import Result, Verdict

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def _child(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(text) or None
    return element


def _add_case(suite: ElementTree.Element, result: Result) -> None:
    classname, seconds = f"{result.target}.{result.port.toolchain}", f"{result.cost.seconds:.3f}"
    case = _child(suite, "testcase", name=result.benchmark, classname=classname, time=seconds)
    message = f"{result.summary}: {result.reason}"
    if result.failed:
        # An error is the machine's fault, and a failure the port's or the original's.
        tag = "error" if result.verdict is Verdict.ENV_FAILED else "failure"
        _child(case, tag, result.details, message=message, type=result.verdict.value)
    elif result.verdict is not Verdict.MATCH or result.expected_to_fail:
        _child(case, "skipped", message=message)
    elif result.flaky:
        _child(case, "flakyFailure", result.details, message=result.notes[0], type="flaky")
    _child(case, "system-out", "\n".join([message, *result.notes, *map(str, result.diagnostics)]))


def _count(element: ElementTree.Element) -> None:
    cases = list(element.iter("testcase"))
    element.set("tests", str(len(cases)))
    element.set("time", f"{sum(float(case.attrib['time']) for case in cases):.3f}")
    for name, tag in _COUNTS.items():
        element.set(name, str(len(list(element.iter(tag)))))


def to_junit(results: Sequence[Result]) -> str:
    root = ElementTree.Element("testsuites", name="xlate verify")
    for toolchain in dict.fromkeys(result.port.toolchain for result in results):
        suite = _child(root, "testsuite", name=toolchain)
        for result in results:
            if result.port.toolchain == toolchain:
                _add_case(suite, result)
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
