"""Probes for calls that only the preprocessor puts together: `cuda##name(...)`, `TRY(cudaFree, p)`, `f(__VA_ARGS__)`.

There the name is replaced by that of a macro, which calls it with probes. The generated macro_calls.h has those macros.
"""

from collections.abc import Iterator, Mapping

from xlate.cpp.edits import Edit
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.names import enclosing_calls
from xlate.cpp.tokens import Span, Tokens
from xlate.toolchains.model import Language
from xlate.tracing.calls import NAMING_ROLES, RULE, UNPROBED_ROLES, Probe, Use, has_variable_arguments, probe_of, uses

_VIA = "XLATE_TRACE_VIA_"
_MOST_ARGUMENTS = 9


class MacroCalls:
    """`aliases` are as `calls.aliases` gives them."""

    def __init__(self, program: Program, language: Language, aliases: Mapping[str, Probe]) -> None:
        self._program, self._language, self._aliases = program, language, aliases
        self._needed: dict[str, Probe] = {}
        """By the function's name as it is written."""

    def edits(self, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
        """The token at which each call starts, with its edit."""
        tokens = file.tokens
        for use in uses(self._program, file, self._language, self._aliases):
            if has_variable_arguments(tokens, use) or self._is_called_by_macro(tokens, use):
                name = "".join(tokens.text[slice(*use.name)]).removeprefix("::")
                self._needed[name] = use.probe
                yield use.name[0], [Edit(*tokens.extent(use.name), (_VIA + _as_word(name),), RULE)]
        for macro in file.macros:
            built = self._program.pastes.built.get(macro.name, set())
            probed = {name: probe for name in built if (probe := probe_of(name, self._language, self._aliases))}
            if probed and all(map(str.isidentifier, built)):
                self._needed |= probed
                for first, stop in _pastes(macro):
                    span = tokens.extent((first, stop))
                    yield first, [Edit(*span, ("XLATE_TRACE_PASTED(", span, ")"), RULE)]

    def _is_called_by_macro(self, tokens: Tokens, use: Use) -> bool:
        """Whether the name is a whole argument of a macro, which does nothing with it but call it or quote it."""
        callees = enclosing_calls(tokens, use.name[0])
        arguments, _ = (tokens.arguments(callees[0] + 1) if callees else None) or ([], 0)
        if use.name not in arguments:
            return False
        definitions = self._program.macros.definitions(tokens.text[callees[0]])
        return bool(definitions) and all(_only_calls(each.macro, arguments.index(use.name)) for each in definitions)

    def header(self) -> str:
        """The macros that the edits so far need."""
        return "".join(line + "\n" for name in sorted(self._needed) for line in _macros(name, self._needed[name]))


def _only_calls(macro: Macro, position: int) -> bool:
    parameter, words = (macro.parameters or ())[position : position + 1], ["", *macro.body, ""]
    places = [place for place, word in enumerate(words) if word in parameter and words[place - 1] != "#"]
    return bool(places) and all(words[place + 1] == "(" and words[place - 1] not in ("##", "::") for place in places)


def _pastes(macro: Macro) -> Iterator[Span]:
    """The tokens of each `a ## b ## c` in a macro."""
    body, first = macro.body, 0
    for place in range(len(body)):
        if "##" not in body[place : place + 2]:
            if place > first and body[first] != ",":
                yield macro.body_first + first, macro.body_first + place + 1
            first = place + 1


def _as_word(name: str) -> str:
    return name.replace("::", "_")


def _macros(name: str, probe: Probe) -> Iterator[str]:
    word = _as_word(name)
    yield f"#define XLATE_TRACE_FOR_{word} , {_VIA}{word}"
    if probe.operation == "library":
        yield f"#define {_VIA}{word}(...) XLATE_TRACE_LIBRARY(({name}), {name}(__VA_ARGS__))"
        return
    yield f"#define {_VIA}{word}(...) XLATE_TRACE_BY_COUNT({_VIA}{word}_, __VA_ARGS__)(__VA_ARGS__)"
    for count in range(1, _MOST_ARGUMENTS + 1):
        parameters = [f"xlate{place}" for place in range(count)]
        yield f"#define {_VIA}{word}_{count}({', '.join(parameters)}) {_probed_call(name, probe, parameters)}"


def _probed_call(name: str, probe: Probe, parameters: list[str]) -> str:
    roles = dict(zip(probe.roles, parameters, strict=False))
    label = next((roles[role] for role in NAMING_ROLES if role in roles), "")
    if probe.operation == "launch":
        return f"XLATE_TRACE_LAUNCH(({label}), {roles.get('stream', 0)}, {name}({', '.join(parameters)}))"
    noted = {each: f"XLATE_TRACE_AS(as_{role}, {each})" for role, each in roles.items() if role not in UNPROBED_ROLES}
    call = f"{name}({', '.join(noted.get(each, each) for each in parameters)})"
    return call if probe.operation == "release" else f"XLATE_TRACE_CALL(op_{probe.operation}, ({label}), {call})"
