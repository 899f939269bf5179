"""The Python API. Its results are those of the commands' JSON, so they have the same schemas and promises."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from xlate.base.errors import InputError
from xlate.base.words import suggestion
from xlate.checking.defects.checker import check_all
from xlate.checking.running.workshop import Request
from xlate.porting.checked_rules import load_rules
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import destination
from xlate.porting.tree.translation import translate as make_port
from xlate.project.choices import choices_of
from xlate.project.config import rule_files
from xlate.report import defects
from xlate.report.scans import scan_json
from xlate.report.verdicts.json_results import to_json
from xlate.rules.rules import TARGETS
from xlate.scanning import scan as scanning
from xlate.suite import session, tasks
from xlate.toolchains.model import KINDS

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def _existing(given: Paths) -> list[Path]:
    paths = [Path(os.path.realpath(each)) for each in ([given] if isinstance(given, str | os.PathLike) else given)]
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
    return list(dict.fromkeys(paths))


def _sources(given: Paths) -> list[Path]:
    if not (paths := _existing(given)):
        raise InputError("there is no source")
    return paths


def _among(given: str | Iterable[str], known: Iterable[str], kind: str) -> list[str]:
    names, choices = given.split(",") if isinstance(given, str) else list(given), list(known)
    for name in names:
        if name not in choices:
            raise InputError(f"`{name}` is no {kind}; there are {', '.join(choices)}.{suggestion(name, choices)}")
    return list(dict.fromkeys(names))


def _request(toolchains: str | Iterable[str], arguments: Sequence[str] | None, jobs: int, rules: Paths = ()) -> Request:
    if isinstance(arguments, str) or jobs < 1:
        raise InputError("`arguments` is a list of words, and `jobs` is 1 or more")
    return Request(
        toolchains=_among(toolchains, KINDS, "toolchain"),
        rule_files=_existing(rules),
        arguments=None if arguments is None else list(map(str, arguments)),
    )


def translate(
    sources: Paths,
    output: StrPath | None = None,
    *,
    target: str = "hip",
    rules: Paths = (),
    force: bool = False,
    defines: Iterable[str] = (),
    undefines: Iterable[str] = (),
    exclude: Iterable[str] = (),
) -> dict[str, Any]:
    """Port files, projects or suites to `hip`, `sycl` or current `cuda`. Without `output` nothing is written.

    The result has `files`, the paths in the port; `diagnostics`; and `ready`, which is false with unsupported code
    or a name that looks like CUDA's and that nothing declares; `switched_off`, the blockers in code that the build
    does not compile; and `conflicts`, the files of an earlier port whose edits could not be merged.
    """
    paths, target = _sources(sources), _among([target], (*TARGETS, "cuda"), "target")[0]
    placement = destination(paths, None if output is None else Path(os.path.realpath(output)))
    rule_set = load_rules(target, [*rule_files(paths, placement.output), *_existing(rules)])
    port = make_port(paths, rule_set, placement, choices=choices_of(paths, defines, undefines, exclude))
    conflicts = write_port(port, placement.output, force=force) if placement.output else {}
    return {
        "files": sorted(map(str, port.files)),
        "diagnostics": [found.fields() for found in port.diagnostics],
        "ready": not any(found.blocks for found in port.diagnostics),
        "switched_off": [each.fields() for each in port.switched_off],
        "conflicts": list(map(str, conflicts)),
    }


def scan(
    sources: Paths,
    *,
    targets: str | Iterable[str] = TARGETS,
    rules: Paths = (),
    defines: Iterable[str] = (),
    undefines: Iterable[str] = (),
    exclude: Iterable[str] = (),
) -> dict[str, Any]:
    """What will fail to port, and why: the JSON of `xlate scan`."""
    paths = _sources(sources)
    files = [*rule_files(paths), *_existing(rules)]
    rule_sets = [load_rules(target, files) for target in _among(targets, TARGETS, "target") or TARGETS]
    return dict(
        json.loads(scan_json(scanning.scan(paths, rule_sets, choices=choices_of(paths, defines, undefines, exclude))))
    )


def verify(
    sources: Paths,
    *,
    targets: str | Iterable[str] = (),
    toolchains: str | Iterable[str] = (),
    arguments: Sequence[str] | None = None,
    port: StrPath | None = None,
    config: StrPath | None = None,
    rules: Paths = (),
    jobs: int = 1,
    cache: bool = True,
    check: bool | None = None,
) -> dict[str, Any]:
    """Port, build, run and compare: the JSON of `xlate verify`. This executes the projects' code."""
    request = _request(toolchains, arguments, jobs, rules)
    options = tasks.Options(request, _among(targets, TARGETS, "target"), reuse=tasks.Reuse(no_cache=not cache))
    ports, settings = (None if each is None else _existing(each)[0] for each in (port, config))
    benchmarks = tasks.benchmarks(tasks.find_projects(_sources(sources)), settings, {"check": check})
    planned = tasks.plan(benchmarks, options, ports)
    results, _ = session.run(planned, options, session.Schedule(jobs), announce=lambda _: None)
    return dict(json.loads(to_json(results)))


def check(
    sources: Paths,
    *,
    toolchain: str | None = None,
    arguments: Sequence[str] | None = None,
    config: StrPath | None = None,
    jobs: int = 1,
) -> dict[str, Any]:
    """Find races and memory errors on the CPU: the JSON of `xlate check`. This executes the projects' code."""
    request = _request([toolchain] if toolchain else [], arguments, jobs)
    settings = None if config is None else _existing(config)[0]
    benchmarks = tasks.benchmarks(tasks.find_projects(_sources(sources)), settings, {})
    return dict(json.loads(defects.to_json(check_all(benchmarks, request, jobs, announce=lambda _: None))))
