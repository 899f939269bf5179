"""Judge the program model against libclang in CUDA mode. It needs `xlate toolchain install cuda-clang`.

    python benchmarks/model/against_clang.py DIRECTORY... [--cache DIRECTORY]

Each directory is one program. The exit status is 1 if a resolved answer is wrong, or under 97% of functions are right.
"""

import argparse
import hashlib
import pickle
import sys
from pathlib import Path

import clang_facts
from judge import Judge, Score

from xlate.base.catalogue import names as api
from xlate.cpp.model.files import Sources
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.project import projects
from xlate.project.references import ProjectFiles

LEAST_FOUND = 0.97


def model_of(project: ProjectFiles) -> Program:
    sources = Sources()
    read = (sources.read(path, project.charset) for path in sorted(project.sources))
    files = [each for each in read if isinstance(each, SourceFile)]
    return Program(files, project.included, api.lines(), sources, project.defines)


def facts_of(project: ProjectFiles, cache: Path | None) -> clang_facts.Facts:
    """Every source that no other includes is a translation unit, unless it is a header."""
    included = {path for named in project.included.values() for path in named.values()}
    units = sorted(path for path in project.sources - included if path.suffix not in projects.HEADERS)
    flags = project.search_path, project.defines
    read = [Path(clang_facts.__file__).read_bytes(), *((path, path.read_bytes()) for path in sorted(project.sources))]
    kept = cache / hashlib.sha256(repr((read, flags)).encode()).hexdigest() if cache else None
    if kept and kept.exists():
        facts: clang_facts.Facts = pickle.loads(kept.read_bytes())
        return facts
    facts = clang_facts.ask_clang(units, project.sources, *flags)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".new").write_bytes(pickle.dumps(facts))
        kept.with_suffix(".new").replace(kept)
    return facts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="where to keep libclang's answers between runs")
    options, score = parser.parse_args(), Score()
    for directory in options.directories:
        if not directory.is_dir():
            parser.error(f"{directory} is no directory")
        project = ProjectFiles(directory.resolve(), projects.walk(directory.resolve()))
        facts = facts_of(project, options.cache)
        for error in facts.errors.values():
            print(f"clang: {error}")
        Judge(model_of(project), facts, score).run()
    print(*score.faults, sep="\n")
    for question in ("functions", "names", "calls", "graph"):
        counts = {outcome: count for (asked, outcome), count in sorted(score.counts.items()) if asked == question}
        total = sum(counts.values())
        print(f"{question}: {total}", *(f"{name} {n} ({n / total:.1%})" for name, n in counts.items()), sep=", ")
    right, missed = score.counts["functions", "right"], score.counts["functions", "missed"]
    is_wrong = any(outcome == "wrong" for _, outcome in score.counts)
    return int(is_wrong or not right or right < LEAST_FOUND * (right + missed))


if __name__ == "__main__":
    sys.exit(main())
