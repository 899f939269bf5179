"""The uses of device variables. A device_global is not its value, so kernels have to ask it for that."""

from collections.abc import Iterator, Mapping

from xlate.base.diagnostics import Code
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.passes.symbols import SYMBOL_PLACES
from xlate.porting.sycl.expressions import enclosing_calls, name_end, name_start
from xlate.porting.sycl.memory.redeclaration import RULE
from xlate.porting.sycl.memory.variables import Global
from xlate.porting.sycl.model import DeviceCode, SourceFile, macro_body
from xlate.porting.sycl.scopes import local_bindings

_VALUE = {
    "device": ("", ".get()"),
    "object": ("xlate::object(", ")"),
    "managed": ("xlate::managed<", ">()"),
    "shared": ("", "()"),
}


class VariableUses:
    def __init__(self, code: DeviceCode) -> None:
        self._code = code
        self._symbol_calls = code.reaching(SYMBOL_PLACES, macros_only=True)

    def symbol_names(self) -> set[str]:
        """The words that the runtime's symbol calls, or macros that make such calls, may be given as the symbol."""
        return {
            word
            for tokens in (file.tokens for file in self._code.files)
            for index in tokens.find_any(self._symbol_calls)
            for span in self._symbol_arguments(tokens, index)
            for word in tokens.text[slice(*span)]
        }

    def _symbol_arguments(self, tokens: Tokens, callee: int) -> list[Span]:
        listed = tokens.arguments(callee + 1, templates=True) if tokens.at(callee) in self._symbol_calls else None
        place = SYMBOL_PLACES.get(tokens.at(callee))
        return [] if listed is None else listed[0] if place is None else listed[0][place : place + 1]

    def rewrite(self, file: SourceFile, variables: Mapping[str, Global]) -> None:
        self._sizes_in_macros(file)
        for index in _uses(file, variables.keys() & file.tokens.words):
            self._rewrite_use(file, index, variables[file.tokens.text[index]])

    def _rewrite_use(self, file: SourceFile, index: int, variable: Global) -> None:
        unit, tokens = file.unit, file.tokens
        callees = enclosing_calls(tokens, index)
        around = [tokens.at(index - 1), *(tokens.text[callee] for callee in callees)]
        measured = not {"sizeof", "decltype", "alignof"}.isdisjoint(around)
        is_symbol = any(a <= index < b for callee in callees for a, b in self._symbol_arguments(tokens, callee))
        if is_symbol and not measured:
            if variable.storage == "managed":
                reason, advice = "a managed variable is no symbol in the port", "Read or assign it directly."
                unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, advice)
            return
        on_host = not unit.is_device_code(index) and variable.storage in ("device", "object")
        if on_host and not measured and not (callees and around[1] in self._code.macros):
            if (
                tokens.at(name_start(tokens, index) - 1) != "using"
                and not file.macro_at(index)
                and unit.compiled_as_cuda
            ):
                reason = f"host code uses `{tokens.text[index]}`, which is now a device_global of another size"
                unit.report(index, Code.DEVICE_VARIABLE, reason, "Check this; xlate::get_symbol_size gives the size.")
            return
        stop = name_end(tokens, index) if variable.is_template else index + 1
        if on_host or not (variable.storage == "device" and variable.is_array and tokens.at(stop) == "["):
            before, after = _VALUE[variable.storage]
            unit.insert(tokens.start[name_start(tokens, index)], RULE, before)
            unit.insert(tokens.end(stop - 1), RULE, after)

    def _sizes_in_macros(self, file: SourceFile) -> None:
        """A macro that copies to a symbol may be given a device_global, and take its size."""
        tokens = file.tokens
        for macro in file.macros:
            body = range(*macro_body(macro))
            symbols = (tokens.text[slice(*span)] for index in body for span in self._symbol_arguments(tokens, index))
            given = {word for words in symbols if "sizeof" not in words for word in words} & set(macro.parameters or ())
            for index in (index for index in body if tokens.text[index] in given):
                if [word for word in tokens.text[index - 3 : index] if word not in ("(", "*")][-1:] == ["sizeof"]:
                    file.unit.insert(tokens.start[index], RULE, "xlate::object(")
                    file.unit.insert(tokens.end(index), RULE, ")")
                    file.unit.headers.add("sycl/symbols.h")


def _uses(file: SourceFile, names: set[str]) -> Iterator[int]:
    """The tokens that mean one of the variables `names`, and not a member, parameter or local of the same name."""
    if not names:
        return
    unit, tokens = file.unit, file.tokens
    others = unit.structure.declarations(names, file.variable_names)
    # A global of this file alone, where another file has a device variable of that name.
    own = {found.name for found in others if not (found.reach or found.owner)}
    names = names - (own - {tokens.text[index] for index in file.variable_names})
    users = {file.function_at(index) for index in tokens.find_any(names)}
    bound = {index for f in users if f for index in local_bindings(tokens, f, unit.dead)}
    bound.update(index for f in file.functions for span in f.parameters for index in range(*span))
    for index in tokens.find_any(names):
        name = tokens.text[index]
        if index in unit.settled or index in bound or tokens.at(index - 1) in (".", "->", "##", "#"):
            continue
        macro = file.macro_at(index)
        if tokens.directive_of(index) and (
            macro is None or index < macro.body_first or name in (macro.parameters or ())
        ):
            continue
        offset = tokens.start[index]
        hidden = (
            found.reach[0] <= offset < found.reach[1]
            if found.reach
            else found.offset == offset or found.owner in unit.structure.context(index).owners
            for found in others
            if found.name == name
        )
        if tokens.at(index - 1) == "::" or not any(hidden):
            yield index
