"""Probes around calls of the runtime and of libraries. include/calls.h has the other half."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from xlate.base.catalogue import names as catalogue
from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.cpp.edits import Edit
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import MacroDefinition
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import is_name, is_pasted, name_end, name_ending_at, spelled
from xlate.cpp.tokens import END, Span, Tokens
from xlate.rules.libraries import library_call_pattern
from xlate.toolchains.model import Language

RULE = "probe"
NULL = (["0"], ["NULL"], ["nullptr"], ["0L"], ["__null"])
_LIBRARY = library_call_pattern()
_BOOKKEEPING = re.compile(
    r"Create|Destroy|Set|Get|Plan|Init|Shutdown|[bB]uffer_?[sS]ize|_t$|Status|Result|Complex|State"
)
_WORKSPACES = [
    (re.compile(f"(cu|hip){pattern}"), place)
    for pattern, place in (
        (r"solverDn\w(..evj|gesvdj)Batched", 5),
        (r"solverDn\w(..[eg]vj|gesvdj?)", 4),
        (r"solverDn\w(potr[fi]|getrf|geqrf|..[gm](qr|br|tr)|..[eg]vdx?|gebrd|..trd|sytrf)|blasLtMatmul", 3),
        (r"sparse(SpM[VM]|SDDMM|SpVV|\w+_(analysis|preprocess|convert|compute|workEstimation)|SparseToDense)", 1),
        (r"sparse(Csr2cscEx2|Xc\w+sort\w*|\wcsr(geam2|ilu02|ic02)\w*|\wgtsv2\w*)", 1),
    )
]
"""The libraries' functions that take a workspace, and its place among their arguments, from the last."""
NAMING_ROLES = ("slot", "box_slot", "array_slot", "from", "variable", "array", "kernel", "to")
UNPROBED_ROLES = ("-", "variable", "array")
_STREAM_SIDE_EFFECTS = frozenset("( ++ -- = +=".split())


@dataclass(frozen=True)
class Probe:
    operation: str
    roles: tuple[str, ...]
    is_later: bool = False
    """Whether the first release lacked it."""


class Use(NamedTuple):
    """A place that names a function with a probe."""

    name: Span
    """With its scopes."""
    probe: Probe


@functools.cache
def probes(language: Language) -> dict[str, Probe]:
    """By the name of the call. SYCL's are without their namespace."""
    found: dict[str, Probe] = {}
    for cuda_names, operation, roles, *more_in_hip in table_rows(RULES / "trace.tsv"):
        if cuda_names.startswith("thrust:: "):
            continue
        names = [name for name in cuda_names.split() if name not in ("-", "+")]
        if language != "cuda":
            rows = filter(None, map(catalogue.row, names))
            names = [new.removeprefix("xlate::") for row in rows if (new := row.new_name(language))]
        if language == "hip":
            names += " ".join(more_in_hip).split()
        found |= dict.fromkeys(names, Probe(operation, tuple(roles.split()), cuda_names.startswith("+")))
    return found


def _scope(language: Language) -> list[str]:
    """The namespace of the calls that have probes."""
    return ["xlate"] if language == "sycl" else []


def aliases(program: Program, language: Language) -> dict[str, Probe]:
    """Macros such as `#define gpuMalloc cudaMalloc`, in any branch: the compiler need not be CUDA's."""
    spellings = {"::".join([*_scope(language), name]): probe for name, probe in probes(language).items()}
    macros = (macro for file in program.files for macro in file.macros if macro.parameters is None)
    return {macro.name: spellings[body] for macro in macros if (body := "".join(macro.body)) in spellings}


class LibraryNames:
    """The calls that have probes. A program may overload them."""

    def __init__(self, language: Language) -> None:
        self._known = probes(language) if language != "sycl" else {}

    def __contains__(self, name: object) -> bool:
        return name in self._known or (isinstance(name, str) and _launches_kernels(name))


def _launches_kernels(name: str) -> bool:
    """Whether it is a library's function that computes on the device."""
    return _LIBRARY.fullmatch(name) is not None and not _BOOKKEEPING.search(name)


def is_librarys(program: Program, file: SourceFile, index: int) -> bool:
    """Whether a name is used, and may mean a library's function or a macro for one."""
    tokens = file.tokens
    if not file.is_code(index) or is_pasted(tokens, index) or tokens.at(index - 1) == "#":
        return False
    if program.names.is_member_access(file, index) or program.files.outline(file).declared_at(index):
        return False
    meaning = program.names.meaning(file, index)
    return meaning.is_open or any(isinstance(each, MacroDefinition) for each in meaning.candidates)


def crosses_directive(tokens: Tokens, first: int, last: int) -> bool:
    return END in tokens.text[first:last]


def probe_of(name: str, language: Language, aliases: Mapping[str, Probe]) -> Probe | None:
    """That of a name without a scope."""
    own = None if _scope(language) else probes(language).get(name)
    return own or aliases.get(name) or (Probe("library", ()) if _launches_kernels(name) else None)


def uses(program: Program, file: SourceFile, language: Language, aliases: Mapping[str, Probe]) -> Iterator[Use]:
    tokens, known = file.tokens, probes(language)
    for index in tokens.find_any([w for w in tokens.words if w in known or w in aliases or _launches_kernels(w)]):
        text, written = tokens.text[index], name_ending_at(tokens, index)
        scope = [tokens.text[part] for part in written.parts[:-1]]
        if not scope:
            probe = probe_of(text, language, aliases)
        else:
            probe = known.get(text) if scope == _scope(language) else None
        if probe and is_librarys(program, file, index) and not _only_looks_like_a_library(program, text):
            yield Use((written.first, index + 1), probe)


def _only_looks_like_a_library(program: Program, name: str) -> bool:
    """Whether it is a macro such as `cublasCheck(status)`, which may be a statement. The calls in it have probes."""
    takes_arguments = any(macro.parameters is not None for _, macro in program.files.macros.get(name, ()))
    return takes_arguments and _launches_kernels(name)


def whole_call(tokens: Tokens, first: int, name: int) -> tuple[Span, list[Span]]:
    """The call that starts at `first` and has its name at `name`, and its arguments. Empty if it is none."""
    opener = name_end(tokens, name)
    arguments, last = (tokens.arguments(opener, templates=True) if tokens.at(opener) == "(" else None) or ([], first)
    return ((first, first), []) if crosses_directive(tokens, first, last) else ((first, last + 1), arguments)


def member_call(program: Program, file: SourceFile, name: int, of_class: str) -> tuple[Span, Span, list[Span]] | None:
    """The object, the call and the arguments, if `name` is called as a member of the library's class `of_class`."""
    node = program.files.outline(file).member_node(name) if file.tokens.at(name - 1) in (".", "->") else None
    if node is None:
        return None
    types, owner = program.types.of_node(file, node.children[0]), node.children[0].span
    is_of_class = {not each.entity and each.name.rpartition("::")[2] == of_class for each in types.candidates} == {True}
    call, arguments = whole_call(file.tokens, owner[0], name)
    return (owner, call, arguments) if is_of_class and not types.is_open and arguments else None


def has_variable_arguments(tokens: Tokens, use: Use) -> bool:
    """Whether it is a call in a macro that passes `__VA_ARGS__` on, where the probe needs the arguments one by one."""
    arguments = whole_call(tokens, use.name[0], use.name[1] - 1)[1][: len(use.probe.roles)]
    return any("__VA_ARGS__" in tokens.text[slice(*span)] for span in arguments)


def call_edits(
    program: Program, file: SourceFile, language: Language, aliases: Mapping[str, Probe], *, has_all: bool
) -> Iterator[tuple[int, list[Edit]]]:
    """The token at which each call starts, with its edits."""
    tokens = file.tokens
    for use in uses(program, file, language, aliases):
        call, arguments = whole_call(tokens, use.name[0], use.name[1] - 1)
        is_call = tokens.at(use.name[1]) == "(" and call[1] > use.name[1]
        if is_call and (has_all or not use.probe.is_later) and not has_variable_arguments(tokens, use):
            name = tokens.text[use.name[1] - 1]
            edits = probed_call(tokens, call, name, use.probe, arguments)
            yield call[0], [*edits, *(_workspace(tokens, name, arguments) if has_all else ())]


def as_role(tokens: Tokens, role: str, argument: Span) -> Edit:
    return Edit(*tokens.extent(argument), (f"XLATE_TRACE_AS(as_{role}, ", tokens.extent(argument), ")"), RULE)


def _workspace(tokens: Tokens, name: str, arguments: list[Span]) -> Iterator[Edit]:
    place = next((place for pattern, place in _WORKSPACES if pattern.fullmatch(name)), None)
    if place and place <= len(arguments):
        words = tokens.text[slice(*arguments[-place])]
        if words not in NULL and "__VA_ARGS__" not in words:
            yield as_role(tokens, "workspace", arguments[-place])


def probed_call(tokens: Tokens, call: Span, name: str, probe: Probe, arguments: list[Span]) -> list[Edit]:
    def around(opening: str) -> Edit:
        return Edit(*tokens.extent(call), (opening, tokens.extent(call), ")"), RULE)

    if probe.operation in ("library", "algorithm"):
        return [around(f"XLATE_TRACE_{probe.operation.upper()}(({name}), ")]
    roles = dict(zip(probe.roles, arguments, strict=False))
    named = next((roles[role] for role in NAMING_ROLES if role in roles), None)
    label = spelled(tokens, _core(tokens, named)) if named else ""
    if probe.operation == "launch":
        stream = roles.get("stream")
        repeatable = stream and _STREAM_SIDE_EFFECTS.isdisjoint(tokens.text[slice(*stream)])
        return [around(f"XLATE_TRACE_LAUNCH(({label}), {spelled(tokens, stream) if stream and repeatable else 0}, ")]
    if probe.roles[0] in ("count", "size"):
        edits = [around(f"XLATE_TRACE_ALLOCATION(op_{probe.operation}, ({_assigned_to(tokens, call[0])}), ")]
    elif probe.operation == "release":
        edits = []  # The probe of the argument does it all.
    else:
        edits = [around(f"XLATE_TRACE_CALL(op_{probe.operation}, ({label}), ")]
    for role, span in roles.items():
        if role in UNPROBED_ROLES or tokens.text[slice(*span)] in NULL or tokens.at(span[0]) == "{":
            continue
        inner = _without_void_cast(tokens, span) if role in ("slot", "to", "from") else span
        kept = "\\\n" if tokens.directive_of(span[0]) else "\n"
        dropped = tokens.source_of(span).count("\n") - tokens.source_of(inner).count("\n")
        opening = f"XLATE_TRACE_{'AS' if inner == span else 'CAST'}(as_{role}, {kept * dropped}"
        edits.append(Edit(*tokens.extent(span), (opening, tokens.extent(inner), ")"), RULE))
    return edits


def _assigned_to(tokens: Tokens, first: int) -> str:
    """The `name` of `name = (T *)call` or `name = static_cast<T *>(call)`, for a call that starts at `first`."""
    place = first - 1
    if tokens.at(place) == ")":
        place = (tokens.partner(place) or place) - 1
    elif tokens.at(place) == "(" and tokens.at(place - 1) == ">":
        place = (tokens.angle_partner(place - 1) or place) - 2
    return tokens.at(place - 1) if tokens.at(place) == "=" and is_name(tokens.at(place - 1)) else ""


def _without_void_cast(tokens: Tokens, span: Span) -> Span:
    first, stop = span
    named = tokens.at(first).endswith("_cast")
    if not named and tokens.at(first) != "(":
        return span
    opener = first + 1 if named else first
    closer = tokens.angle_partner(opener) if named else tokens.closer(opener)
    words = set(tokens.text[opener + 1 : closer or first]) - {"const"}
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
