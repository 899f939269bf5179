"""The places in a port at which a fault can be put."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from xlate.cpp.syntax.launches import launches
from xlate.cpp.syntax.names import name_start
from xlate.cpp.tokens import Span, Tokens, is_identifier, read_source
from xlate.project import projects

KINDS = ("operator", "index", "constant", "barrier", "copy size", "one element", "launch", "memset", "wait")
_OPERATORS = {"+": "-", "-": "+", "*": "+", "+=": "-=", "-=": "+=", "<": "<=", ">=": ">", "^": "|", ">>": "<<"}
_BARRIER = re.compile(r"__syncthreads\(\)|sycl::group_barrier\((xlate::work_group|\w+\.get_group)\(\)\)")
_DROPPED = {
    "memset": re.compile(r"hipMemset(Async)?|xlate::memset(_async)?"),
    "wait": re.compile(r"hip(\w+Synchronize|StreamWaitEvent)|xlate::(\w+_synchronize|stream_wait_event)"),
}
_STATEMENT_STARTS = (";", "{", "}", ")", "else")
Place = tuple[str, int, str, str]
"""A fault's kind, its offset, the text there, and what takes its place."""


@dataclass(frozen=True)
class Fault:
    kind: str
    file: str
    line: int
    start: int
    old: str
    new: str
    kernel: str | None

    def apply(self, port: Path) -> None:
        source = read_source(port / self.file)
        text = source[: self.start] + self.new + source[self.start + len(self.old) :]
        (port / self.file).write_bytes(text.encode("latin-1"))


def sources(project: Path) -> dict[str, Tokens]:
    paths = (path for path in projects.walk(project) if projects.is_source(path) and "xlate_support" not in path.parts)
    return {str(path.relative_to(project)): Tokens(read_source(path)) for path in paths}


def kernel_names(original: Path) -> set[str]:
    pattern = re.compile(r"__global__(?:[^(;]|__launch_bounds__\s*\([^)]*\))*?\b(?!__launch)(\w+)\s*\(")
    return {name for tokens in sources(original).values() for name in pattern.findall(tokens.source)}


def _bodies(tokens: Tokens, kernels: Collection[str]) -> Iterator[tuple[str, Span]]:
    for index, name in enumerate(tokens.text):
        closer = tokens.partner(index + 1) if name in kernels and tokens.at(index + 1) == "(" else None
        if closer and tokens.at(closer + 1) == "{" and (last := tokens.partner(closer + 1)):
            yield name, (closer + 2, last)


def _in_kernel(tokens: Tokens, body: Span) -> Iterator[Place]:
    for index in range(*body):
        text, before, start = tokens.text[index], tokens.at(index - 1), tokens.start[index]
        if tokens.directive_of(index):
            continue
        if text in _OPERATORS and (before in (")", "]") or before[-1].isalnum()):
            yield "operator", start, text, _OPERATORS[text]
        elif text == "[" and is_identifier(before) and not is_identifier(tokens.at(index - 2)):
            inner = tokens.source_of((index + 1, tokens.partner(index) or index + 2))
            yield "index", tokens.start[index + 1], inner, f"({inner}) {'+^'[index % 2]} 1"
        elif text.isdigit() and before != "[":
            yield "constant", start, text, str(int(text) + 1)
        elif real := re.fullmatch(r"(\d*\.\d*(?:e[-+]?\d+)?)(f?)", text):
            yield "constant", start, text, f"{1.01 * float('0' + real[1]) or 0.01!r}{real[2]}"
        elif barrier := _BARRIER.match(tokens.source, start):
            yield "barrier", start, barrier[0], "(void)0"


def _in_stores(tokens: Tokens, body: Span) -> Iterator[Place]:
    """After `a[i] = ...;` one element is made 0.1% larger."""
    for index in range(*body):
        is_start = is_identifier(tokens.text[index]) and tokens.at(index - 1) in _STATEMENT_STARTS
        closer = tokens.partner(index + 1) if is_start and tokens.at(index + 1) == "[" else None
        if closer and tokens.at(closer + 1) == "=" and not tokens.directive_of(index):
            element, place = tokens.source_of((index, closer + 1)), tokens.source_of((index + 2, closer))
            end = tokens.start[tokens.text.index(";", closer)]
            yield "one element", end, "", f", ({place}) == 3 ? (void)({element} *= 1.001) : (void)0"


def _dropped_calls(tokens: Tokens) -> Iterator[Place]:
    starts = [launch.callee[0] for launch in launches(tokens)]
    starts += [index - 2 for index in tokens.find_all("launch") if tokens.at(index - 2) == "xlate"]
    for index in starts:
        if tokens.at(index - 1) in _STATEMENT_STARTS:
            yield "launch", tokens.start[index], "", "while (false) "
    for index in tokens.find_all("("):
        first = name_start(tokens, index - 1) if is_identifier(tokens.at(index - 1)) else index
        name = "".join(tokens.text[first:index])
        for kind, pattern in _DROPPED.items():
            if pattern.fullmatch(name):
                success = "hipSuccess" if name.startswith("hip") else "xlate::success"
                yield kind, tokens.start[first], name, f"[](auto...) {{ return {success}; }}"
        if tokens.at(index - 2) == "." and name in ("memset", "wait") and tokens.at(index - 4) in _STATEMENT_STARTS:
            yield name, tokens.start[index - 3], "", "while (false) "


def _in_copies(tokens: Tokens) -> Iterator[Place]:
    for index, text in enumerate(tokens.text):
        is_copy = text in ("hipMemcpy", "hipMemcpyAsync") or (text == "memcpy" and tokens.at(index - 1) in ("::", "."))
        arguments, _ = (tokens.arguments(index + 1) if is_copy else None) or ([], 0)
        if len(arguments) >= 3:
            size = tokens.source_of(arguments[2])
            yield "copy size", tokens.start[arguments[2][0]], size, f"({size}) / 8 * {4 + 3 * (index % 2)}"


def possible_faults(port: Path, kernels: Collection[str]) -> Iterator[Fault]:
    for file, tokens in sources(port).items():
        found: list[tuple[str | None, Place]] = [
            (None, each) for each in (*_in_copies(tokens), *_dropped_calls(tokens))
        ]
        for name, body in _bodies(tokens, kernels):
            found += [(name, each) for each in (*_in_kernel(tokens, body), *_in_stores(tokens, body))]
        for kernel, (kind, start, old, new) in found:
            yield Fault(kind, file, tokens.source.count("\n", 0, start) + 1, start, old, new, kernel)
