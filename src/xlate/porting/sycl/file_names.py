"""The suffixes that `.cu` and `.cuh` files get.

A Makefile tells CUDA from host code by suffix, so `.cu` becomes one that the project does not use yet.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from xlate.cpp.tokens import read_source
from xlate.project.references import ProjectFiles

_CHOICES = {".cu": (".cpp", ".cc", ".cxx", ".c++", ".sycl.cpp"), ".cuh": (".hpp", ".hh", ".hxx", ".h++", ".sycl.hpp")}
_OLD_SUFFIX = re.compile(r"\.cuh?(?![\w+-])(?!\.(?!o\b|d\b))")


def choose_suffixes(projects: Sequence[ProjectFiles]) -> dict[Path, dict[str, str]]:
    """For each source and Makefile, the new suffix of each old one. Projects that share such files agree."""
    groups: list[set[Path]] = []
    for project in projects:
        files = project.sources | project.build_files
        binding = {path for path in files if path.suffix in _CHOICES or path in project.build_files}
        files = files.union(*(group for group in groups if not group.isdisjoint(binding)))
        groups = [*(group for group in groups if group.isdisjoint(binding)), files]
    make_files = {path for project in projects for path in project.build_files}
    chosen: dict[Path, dict[str, str]] = {}
    for group in groups:
        text = " ".join(read_source(path) for path in group & make_files)
        in_make = {*re.findall(r"\.[ch][\w+]*", text), *(f".{found[3]}" for found in _suffix_variables(text))}
        taken = {".cu": in_make | {path.suffix for path in group}, ".cuh": set()}
        taken[".cuh"] = {path.suffix for path in group if path.with_suffix(".cuh") in group} | set(
            re.findall(r"[%*:](\.h[\w+]*)", text)
        )
        suffixes = {
            old: next((new for new in options if new not in taken[old]), options[-1])
            for old, options in _CHOICES.items()
        }
        chosen |= dict.fromkeys(group, suffixes)
    return chosen


def _suffix_variables(text: str) -> list[re.Match[str]]:
    """Assignments such as `EXT = cu`, of a variable that follows a dot elsewhere."""
    assignments = re.finditer(r"^([ \t]*(\w+)[ \t]*[:?]?=[ \t]*)(\w+)(?=[ \t]*(#|\r?$))", text, re.MULTILINE)
    return [found for found in assignments if re.search(rf"\.\$[({{]{found[2]}[)}}]", text)]


def rename_in_makefile(text: str, suffixes: dict[str, str]) -> str:
    for found in reversed(_suffix_variables(text)):
        text = text[: found.start(3)] + suffixes.get(f".{found[3]}", f".{found[3]}")[1:] + text[found.end(3) :]
    return _OLD_SUFFIX.sub(lambda found: suffixes[found[0]], text)
