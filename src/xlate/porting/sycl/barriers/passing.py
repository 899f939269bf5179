"""How a routine learns whether the work-item that enters it takes part.

A plain function gets the flag as a last parameter. So does a macro, along with what is to stand for each of its jumps.
Anything else reads it from local memory: see support/sycl/participation.h.
"""

from collections.abc import Iterable, Mapping

from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Class, Function, MacroDefinition
from xlate.cpp.model.reading.source import SourceFile
from xlate.porting.draft import Draft
from xlate.porting.sycl.barriers.code import JUMPS, DeviceCode

RULE = "barrier"
HEADER = "sycl/participation.h"
ACTIVE = "is_active"
FROM_MEMORY = "xlate::takes_part()"
GOES_ON = "goes_on"
"""The parameter of a macro that is the head of a loop or a branch. It is applied to the condition."""


def jump_parameter(word: str) -> str:
    return f"on_{word}"


class Passing:
    def __init__(self, draft: Draft, device: DeviceCode) -> None:
        self._draft, self._device, self._program = draft, device, device.program
        self._takes_parameter: dict[Function, bool] = {}
        self._can_change: dict[str, bool] = {}

    def is_owned(self, file: SourceFile) -> bool:
        return file.path in self._draft.job.owned

    def is_only_ours(self, file: SourceFile) -> bool:
        """Whether no other program depends on what is done to a file."""
        return self.is_owned(file) and file.path not in self._draft.job.shared

    def overloads(self, function: Function) -> list[Function]:
        """All declarations of its name in its class or namespace. They get the parameter together."""
        names = self._program.names
        home = names.home(function)
        others = [
            *names.outer(function.name),
            *(names.declared_in(home, function.name) if isinstance(home, Class) else ()),
        ]
        same = (each for each in others if isinstance(each, Function) and names.home(each) == home and not each.is_dead)
        return list(dict.fromkeys([*same, function]))

    def takes_parameter(self, function: Function) -> bool:
        """Whether one more parameter leaves each call of it with the same meaning."""
        if not function.name.isidentifier() or function.name == "operator" or function.is_constructor:
            return False
        if function not in self._takes_parameter:
            family = self.overloads(function)
            fits = all(self._fits(each, family, len(function.parameters)) for each in family)
            self._takes_parameter |= dict.fromkeys(family, fits)
        return self._takes_parameter[function]

    def _fits(self, function: Function, family: list[Function], count: int) -> bool:
        program, tokens = self._program, function.file.tokens
        if function.is_variadic or len(function.parameters) != count or not self.is_owned(function.file):
            return False
        if function.file.macro_at(function.token) or program.calls.is_virtual(function) or function.is_kernel:
            return False
        if ACTIVE in tokens.text[function.token : function.inner.span[1]] or self._device.is_value(function):
            return False
        return all(
            call.kind == "function"
            and len(call.arguments) == count
            and all(each in family for each in call.callees.candidates)
            and not (call.callees.is_open and call.receiver)
            and program.overloads.can_count(call.file, call.arguments)
            for _, call in self._device.callers.get(function, ())
        )

    def can_read_memory(self, function: Function, *, waits: bool) -> bool:
        """Whether each kernel that may run a function is one that can be made to set the flags up first.

        A launch copies a kernel's arguments before that, and a library has kernels of its own. Neither has barriers.
        """
        home = self._program.names.home(function)
        given = [
            each.entity
            for p in function.parameters[:1]
            if p.declarator.is_reference
            for each in self._program.types.of(p).candidates
        ]
        copies = function.is_constructor and home in given and not function.template
        in_library = not self._draft.names.families.isdisjoint(("thrust", "cub"))
        return self.is_only_ours(function.file) and (
            waits or not (copies or in_library or "constexpr" in function.words)
        )

    def add_parameters(self, functions: Iterable[Function]) -> None:
        """The first declaration gives the default."""
        for function in dict.fromkeys(each for flagged in functions for each in self.overloads(flagged)):
            tokens, unit, closer = (
                function.file.tokens,
                self._draft.unit(function.file),
                function.signature.parameters[1],
            )
            default = " = true" if self._is_first(function) else ""
            if not function.parameters and tokens.at(closer - 1) == "void":
                unit.replace((closer - 1, closer), RULE)
            unit.insert(tokens.start[closer], RULE, f"{', ' if function.parameters else ''}bool {ACTIVE}{default}")

    def _is_first(self, function: Function) -> bool:
        templates = function.declaration.templates if function.declaration else ()
        if function.is_qualified or "template" in function.words or any(first == stop for first, stop in templates):
            return False
        here, others = Place(function.file, function.token), self._program.overloads.declarations(function)[1:]
        return not any(self._program.files.precedes(Place(each.file, each.token), here) for each in others)

    def can_change(self, name: str) -> bool:
        """Whether a macro can get more parameters: each of its uses is this program's, and has its arguments there."""
        if name not in self._can_change:
            macros = self._program.macros
            definitions = macros.definitions(name)
            uses = {use.place for each in definitions for use in macros.uses(each)}
            taken = {ACTIVE, GOES_ON, *map(jump_parameter, JUMPS)}
            self._can_change[name] = (
                len({each.macro.parameters is None for each in definitions}) == 1
                and not any(each.macro.variadic or not taken.isdisjoint(each.macro.body) for each in definitions)
                and all(self.is_only_ours(file) for file in self._program.files.mentioning(name))
                and uses.issuperset(self._program.files.occurrences(name))
                and all(use.stop > use.token + 1 for e in definitions if e.macro.parameters for use in macros.uses(e))
            )
        return self._can_change[name]

    def macro_parameters(self, name: str) -> dict[str, str]:
        """The parameters that a macro gets, each with the argument that leaves the macro as it was."""
        definitions = self._program.macros.definitions(name)
        if any(self._device.of(each).open_head for each in definitions):
            return {ACTIVE: "true", GOES_ON: "bool"}
        words = {word for each in definitions for word in self._device.jumps_of(each)}
        return {ACTIVE: "true"} | {jump_parameter(word): word for word in JUMPS if word in words}

    def change_macro(self, name: str, given: Mapping[Place, Mapping[str, str]]) -> None:
        """`given` has the arguments of the uses that stand under flags."""
        macros, parameters = self._program.macros, self.macro_parameters(name)
        definitions = macros.definitions(name)
        for each in definitions:
            self._append(each, Place(each.file, each.token), parameters)
        for place in dict.fromkeys(use.place for each in definitions for use in macros.uses(each)):
            self._append(definitions[0], place, {**parameters, **given.get(place, {})}.values())

    def _append(self, macro: MacroDefinition, place: Place, items: Iterable[str]) -> None:
        unit, tokens, text = self._draft.unit(place.file), place.file.tokens, ", ".join(items)
        if macro.macro.parameters is None:
            unit.replace((place.token, place.token + 1), RULE, f"{macro.name}({text})")
        else:
            closer = tokens.closer(place.token + 1) or place.token
            unit.insert(tokens.start[closer], RULE, f", {text}" if macro.macro.parameters else text)
