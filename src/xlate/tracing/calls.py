"""Probes around calls of the runtime and of libraries. include/calls.h has the other half."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from xlate.base.catalogue import names as catalogue
from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.cpp.edits import Edit
from xlate.cpp.tokens import END, Span, Tokens, is_identifier
from xlate.rules.libraries import library_call_pattern
from xlate.toolchains.model import Language

_RULE = "probe"
_NULL = (["0"], ["NULL"], ["nullptr"], ["0L"], ["__null"])
_BEFORE_CALL = frozenset("return else do case throw".split())
_LIBRARY = library_call_pattern()
_BOOKKEEPING = re.compile(
    r"Create|Destroy|Set|Get|Plan|Init|Shutdown|[bB]uffer_?[sS]ize|_t$|Status|Result|Complex|State"
)
_NAMING_ROLES = ("slot", "box_slot", "from", "variable", "kernel")
_STREAM_SIDE_EFFECTS = frozenset("( ++ -- = +=".split())


@dataclass(frozen=True)
class Probe:
    operation: str
    roles: tuple[str, ...]


@functools.cache
def probes(language: Language) -> dict[str, Probe]:
    """By the name of the call. SYCL's are without their namespace."""
    found: dict[str, Probe] = {}
    for cuda_names, operation, roles, *more_in_hip in table_rows(RULES / "trace.tsv"):
        names = [name for name in cuda_names.split() if name != "-"]
        if language != "cuda":
            rows = filter(None, map(catalogue.row, names))
            names = [new.removeprefix("xlate::") for row in rows if (new := row.new_name(language))]
        if language == "hip":
            names += " ".join(more_in_hip).split()
        found |= dict.fromkeys(names, Probe(operation, tuple(roles.split())))
    return found


def aliases(tokens: Tokens, language: Language) -> dict[str, Probe]:
    """Macros such as `#define gpuMalloc cudaMalloc`."""
    scope = ["xlate", "::"] * (language == "sycl")
    lines = (tokens.text[found.first + 2 : found.last] for found in tokens.directives if found.name == "define")
    known = probes(language)
    return {line[0]: known[line[-1]] for line in lines if len(line) > 1 and line[1:-1] == scope and line[-1] in known}


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, (text,), _RULE)


def spelled(tokens: Tokens, span: Span) -> str:
    """Tokens on one line, to be turned into a string."""
    out = ""
    for index in range(*span):
        apart = index > span[0] and tokens.start[index] > tokens.end(index - 1)
        out += " " * apart + tokens.text[index]
    return out


def is_call(tokens: Tokens, first: int) -> bool:
    """Whether the name that starts at `first` is called, rather than declared, pasted or a member."""
    before, directive = tokens.at(first - 1), tokens.directive_of(first)
    if directive and (directive.name != "define" or first == directive.first + 2):
        return False
    starts_macro_body = directive is not None and first == directive.first + 3
    declared = is_identifier(before) and before not in _BEFORE_CALL and not starts_macro_body
    return not declared and before not in (".", "->", "::", "##", "#")


def crosses_directive(tokens: Tokens, first: int, last: int) -> bool:
    return END in tokens.text[first:last]


def call_edits(tokens: Tokens, language: Language, macros: Mapping[str, Probe]) -> Iterator[tuple[int, list[Edit]]]:
    """The token at which each call starts, with its edits."""
    known = probes(language)
    for index, text in enumerate(tokens.text):
        if tokens.at(index + 1) != "(":
            continue
        first, probe = index, macros.get(text)
        if language == "sycl" and tokens.at(index - 2) == "xlate":
            first, probe = index - 2, known.get(text)
        elif language != "sycl" and text in known:
            probe = known[text]
        if probe is None and not (_LIBRARY.fullmatch(text) and not _BOOKKEEPING.search(text)):
            continue
        first -= tokens.at(first - 1) == "::" and (
            not is_identifier(tokens.at(first - 2)) or tokens.at(first - 2) in _BEFORE_CALL
        )
        found = tokens.arguments(index + 1, templates=True)
        if found and is_call(tokens, first) and not crosses_directive(tokens, first, found[1]):
            yield first, _edits(tokens, (first, found[1] + 1), text, probe, found[0])


def _edits(tokens: Tokens, call: Span, name: str, probe: Probe | None, arguments: list[Span]) -> list[Edit]:
    start, end = tokens.extent(call)
    if probe is None:
        return [Edit(start, end, (f"XLATE_TRACE_LIBRARY(({name}), ", (start, end), ")"), _RULE)]
    roles = dict(zip(probe.roles, arguments, strict=False))
    if any("__VA_ARGS__" in tokens.text[slice(*span)] for span in roles.values()):
        return []
    named = next((roles[role] for role in _NAMING_ROLES if role in roles), None)
    label = spelled(tokens, _core(tokens, named)) if named else ""
    if probe.operation == "launch":
        stream = roles.get("stream")
        repeatable = stream and _STREAM_SIDE_EFFECTS.isdisjoint(tokens.text[slice(*stream)])
        opening = f"XLATE_TRACE_LAUNCH(({label}), {spelled(tokens, stream) if stream and repeatable else 0}, "
        return [Edit(start, end, (opening, (start, end), ")"), _RULE)]
    edits = [Edit(start, end, (f"XLATE_TRACE_CALL(op_{probe.operation}, ({label}), ", (start, end), ")"), _RULE)]
    for role, span in roles.items():
        if role in ("-", "variable") or tokens.text[slice(*span)] in _NULL or tokens.at(span[0]) == "{":
            continue
        inner = _without_void_cast(tokens, span) if role in ("slot", "to", "from") else span
        kept = "\\\n" if tokens.directive_of(span[0]) else "\n"
        dropped = tokens.source_of(span).count("\n") - tokens.source_of(inner).count("\n")
        opening = f"XLATE_TRACE_{'AS' if inner == span else 'CAST'}(as_{role}, {kept * dropped}"
        edits.append(Edit(*tokens.extent(span), (opening, tokens.extent(inner), ")"), _RULE))
    return edits


def _without_void_cast(tokens: Tokens, span: Span) -> Span:
    first, stop = span
    named = tokens.at(first).endswith("_cast")
    closer = tokens.angle_partner(first + 1) if named else tokens.partner(first) if tokens.at(first) == "(" else None
    words = set(tokens.text[first + 1 + named : closer or first]) - {"const"}
    if closer is None or words != {"void", "*"} or closer + 1 >= stop:
        return span
    if named:
        return (closer + 2, stop - 1) if tokens.closer(closer + 1) == stop - 1 else span
    # Without the cast, arithmetic would count in elements.
    return span if {"+", "-"} & set(_outermost(tokens, (closer + 1, stop))) else (closer + 1, stop)


def _outermost(tokens: Tokens, span: Span) -> Iterator[str]:
    place = span[0]
    while place < span[1]:
        yield tokens.text[place]
        place = (tokens.partner(place) or place if tokens.text[place] in "([" else place) + 1


def _core(tokens: Tokens, span: Span) -> Span:
    """An argument without its casts, parentheses and `&`: the name by which a reader knows the buffer."""
    first, stop = span
    while stop - first > 1:
        text = tokens.text[first]
        closer = tokens.partner(first) if text == "(" else None
        if text.endswith("_cast") or text in ("HIP_SYMBOL", "xlate"):
            skipped = next(
                (p for p in range(first, stop) if tokens.text[p] == "(" and tokens.partner(p) == stop - 1), None
            )
            if skipped is None or skipped + 2 == stop:
                break
            first = skipped
        elif closer == stop - 1:
            first, stop = first + 1, stop - 1
        elif closer and tokens.at(closer - 1) == "*":
            first = closer + 1
        elif text == "&":
            first += 1
        else:
            break
    return first, stop
