"""The uses of device variables. A device_global is not its value, so kernels have to ask it for that."""

import functools
from typing import Literal

from xlate.base.diagnostics import Code
from xlate.cpp.edits import insertion
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import enclosing_calls, is_pasted, name_end, name_start
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.draft import Draft
from xlate.porting.passes.symbols import SYMBOL_PLACES
from xlate.porting.sycl.memory.redeclaration import RULE
from xlate.rules.unit import Unit

Storage = Literal["device", "object", "managed", "shared"]
"""An `object` is a device variable whose type has a constructor."""
_VALUE = {
    "device": ("", ".get()"),
    "object": ("xlate::object(", ")"),
    "managed": ("xlate::managed<", ">()"),
    "shared": ("", "()"),
}


class VariableUses:
    def __init__(self, draft: Draft) -> None:
        self._program = draft.program
        self._symbol_calls = {*SYMBOL_PLACES, *draft.program.macros.mentioning(SYMBOL_PLACES)}
        self.storage: dict[Variable, Storage] = {}
        """The variables at file scope whose uses have to change."""

    def is_symbol(self, variable: Variable) -> bool:
        """Whether the runtime's symbol calls, or macros that make such calls, may be given a variable."""
        for file in self._program.files.mentioning(variable.name):
            tokens = file.tokens
            spans = (span for call in tokens.find_any(self._symbol_calls) for span in self._symbols(tokens, call))
            for index in (index for span in spans for index in range(*span) if tokens.text[index] == variable.name):
                found = self._program.names.meaning(file, index).candidates
                if variable in found or not found:
                    return True
        return False

    def _symbols(self, tokens: Tokens, callee: int) -> list[Span]:
        """The arguments of a call that may be the symbol."""
        listed = tokens.arguments(callee + 1, templates=True) if tokens.at(callee) in self._symbol_calls else None
        place = SYMBOL_PLACES.get(tokens.at(callee))
        return [] if listed is None else listed[0] if place is None else listed[0][place : place + 1]

    def variables_at(self, file: SourceFile, index: int) -> list[Variable]:
        """Those of `storage` that a token may mean. Where the model finds nothing at all, any of that name."""
        tokens, names = file.tokens, self._program.names
        if not file.is_code(index) or is_pasted(tokens, index) or tokens.at(index - 1) == "#":
            return []
        if names.is_member_access(file, index):
            return []
        found = names.meaning(file, index).candidates
        if not found and tokens.at(index - 1) != "::" and self._program.spaces.at(file, index) != "host":
            return [each for each in self.storage if each.name == tokens.text[index]]
        return [each for each in found if isinstance(each, Variable) and each in self.storage]

    @functools.cached_property
    def _names(self) -> set[str]:
        """Ask only once `storage` is complete."""
        in_macros = [each for each in self.storage if each.scope.routine]
        return {each.name for each in self.storage} | self._program.macros.names_given(in_macros)

    def rewrite(self, unit: Unit) -> None:
        self._sizes_in_macros(unit)
        for index in unit.tokens.find_any(self._names):
            if index not in unit.settled and (variables := self.variables_at(unit.file, index)):
                self._rewrite_use(unit, index, variables)

    def _rewrite_use(self, unit: Unit, index: int, variables: list[Variable]) -> None:
        tokens, variable, storage = unit.tokens, variables[0], self.storage[variables[0]]
        callees = enclosing_calls(tokens, index)
        around = [tokens.at(index - 1), *(tokens.text[callee] for callee in callees)]
        measured = not {"sizeof", "decltype", "alignof"}.isdisjoint(around)
        if not measured and any(a <= index < b for callee in callees for a, b in self._symbols(tokens, callee)):
            if storage == "managed":
                reason, advice = "a managed variable is no symbol in the port", "Read or assign it directly."
                unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, advice)
            return
        if tokens.at(name_start(tokens, index) - 1) == "using" or self._declares(unit, index):
            return
        on_host = storage in ("device", "object") and not self._may_run_on_device(unit, index)
        if on_host and not measured and not (callees and around[1] in self._program.files.macros):
            if unit.compiled_as_cuda and not unit.file.macro_at(index):
                reason = f"host code uses `{tokens.text[index]}`, which is now a device_global of another size"
                unit.report(index, Code.DEVICE_VARIABLE, reason, "Check this; xlate::get_symbol_size gives the size.")
            return
        stop = name_end(tokens, index) if variable.declaration.templates else index + 1
        is_indexed = tokens.at(stop) == "[" and all(each.declarator.dimensions for each in variables)
        if storage == "device" and is_indexed and not on_host:
            return
        if not self._are_alike(unit, index, variables):
            if {self.storage[each] for each in variables} - {"device", "object"}:
                reason = f"`{tokens.text[index]}` means variables of different kinds here, which SYCL reads differently"
                unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Give them different names.")
            storage = "object"  # `xlate::object` takes a plain variable too
        before, after = _VALUE[storage]
        unit.insert(tokens.start[name_start(tokens, index)], RULE, before)
        unit.edits.insert(0, insertion(tokens.end(stop - 1), after, RULE))  # inside what other passes end here

    def _declares(self, unit: Unit, index: int) -> bool:
        """Whether a token is the argument from which a macro makes the variable's name."""
        made = self._program.macros.made(unit.tokens.text[index])
        uses = (each.place.token for each in made if each.place.file is unit.file and each.entity in self.storage)
        return any(use < index < (unit.tokens.closer(use + 1) or use) for use in uses)

    def _may_run_on_device(self, unit: Unit, index: int) -> bool:
        if unit.is_device_code(index):
            return True
        routine = self._program.routine_at(unit.file, index)
        return isinstance(routine, Function) and "constexpr" in routine.words

    def _are_alike(self, unit: Unit, index: int, variables: list[Variable]) -> bool:
        """They are not where a macro is used in several scopes, or where `#if` branches declare them differently."""
        others = len(self._program.names.meaning(unit.file, index).candidates) > len(variables)
        return not others and len({self.storage[each] for each in variables}) == 1

    def _sizes_in_macros(self, unit: Unit) -> None:
        """A macro that copies to a symbol may be given a device_global, and take its size."""
        tokens = unit.tokens
        for macro in (macro for macro in unit.file.macros if macro.name in self._symbol_calls):
            body = range(*macro.body_span)
            symbols = (tokens.text[slice(*span)] for index in body for span in self._symbols(tokens, index))
            given = {word for words in symbols if "sizeof" not in words for word in words} & set(macro.parameters or ())
            for index in (index for index in body if tokens.text[index] in given):
                if [word for word in tokens.text[index - 3 : index] if word not in ("(", "*")][-1:] == ["sizeof"]:
                    unit.insert(tokens.start[index], RULE, "xlate::object(")
                    unit.insert(tokens.end(index), RULE, ")")
                    unit.headers.add("sycl/symbols.h")
