"""The uses of device variables. A device_global is not its value, so kernels have to ask it for that."""

from collections.abc import Mapping

from xlate.diagnostics import Code
from xlate.rewrite.engine import qualifier
from xlate.syntax.tokens import Tokens, is_identifier
from xlate.translate.sycl.kernels import name_end
from xlate.translate.sycl.model import DeviceCode, SourceFile, macro_body
from xlate.translate.sycl.scopes import local_bindings
from xlate.translate.sycl.variables import Global

_RULE = "device-variable"
_SYMBOL_CALLS = frozenset(
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync cudaGetSymbolAddress "
    "cudaGetSymbolSize".split()
)


def symbol_names(code: DeviceCode) -> set[str]:
    """The words in the arguments of the runtime's symbol calls, and of macros that make such calls."""
    calls, names = code.reaching(_SYMBOL_CALLS, macros_only=True), set[str]()
    for tokens in (file.tokens for file in code.files):
        for index, text in enumerate(tokens.text):
            if text in calls and (listed := tokens.arguments(index + 1)):
                symbol = (
                    listed[0][0 if "To" in text else 1 : 1 if "To" in text else 2]
                    if text in _SYMBOL_CALLS
                    else listed[0]
                )
                names.update(word for span in symbol for word in tokens.text[slice(*span)])
    return names


def _calls_around(tokens: Tokens, index: int) -> list[str]:
    """The names before the parentheses that a token is in, from the inside out."""
    names, place = ["sizeof"] * (tokens.at(index - 1) == "sizeof"), index - 1
    while tokens.at(place) not in ("", ";", "{", "}", "\n"):
        if tokens.text[place] == "(":
            names.append(tokens.at(place - 1))
        place = (tokens.partner(place) or place) - 1 if tokens.text[place] == ")" else place - 1
    return list(filter(is_identifier, names))


def rewrite_uses(code: DeviceCode, file: SourceFile, variables: Mapping[str, Global]) -> None:
    unit, tokens = file.unit, file.tokens
    copying = code.reaching(_SYMBOL_CALLS, macros_only=True)
    _sizes_in_macros(file, copying)
    present = variables.keys() & set(tokens.text)
    declarations = unit.structure.declarations(present) if present else []
    bound = {index for f in file.functions if f.body and present for index in local_bindings(tokens, f, unit.dead)}
    for index, name in enumerate(tokens.text) if present else ():
        if (
            name not in present
            or index in unit.settled
            or index in bound
            or tokens.at(index - 1) in (".", "->", "##", "#")
        ):
            continue
        macro, offset, owners = file.macro_at(index), tokens.start[index], unit.structure.context(index).owners
        if tokens.directive_of(index) and (
            macro is None or index < macro.body_first or name in (macro.parameters or ())
        ):
            continue
        marked = {tokens.start[found.name] for v in file.variables if v.declared for found in v.declared.declarators}
        hidden = (
            found.offset == offset
            or (found.reach[0] <= offset < found.reach[1] if found.reach else found.owner in owners)
            for found in declarations
            if found.name == name and found.offset not in marked
        )
        if tokens.at(index - 1) == "::" or not (
            any(hidden) or _is_parameter(file, index) or _is_member(file, index, owners)
        ):
            _rewrite_use(code, file, index, variables[name], copying)


def _is_parameter(file: SourceFile, index: int) -> bool:
    return any(f.parameters and f.parameters[0][0] <= index < f.parameters_end for f in file.functions)


def _is_member(file: SourceFile, index: int, owners: frozenset[str]) -> bool:
    return bool(owners) and file.unit.names.is_member(file.tokens.text[index], owners)


def _rewrite_use(code: DeviceCode, file: SourceFile, index: int, variable: Global, copying: set[str]) -> None:
    unit, tokens = file.unit, file.tokens
    around, first = _calls_around(tokens, index), qualifier(tokens, index)[1]
    first -= tokens.at(first - 1) == "::"
    measured = not {"sizeof", "decltype", "alignof"}.isdisjoint(around)
    before, after = {
        "device": ("", ".get()"),
        "object": ("xlate::object(", ")"),
        "managed": ("xlate::managed<", ">()"),
        "shared": ("", "()"),
    }[variable.storage]
    if not measured and not copying.isdisjoint(around):
        if variable.storage == "managed":
            reason, advice = "a managed variable is no symbol in the port", "Read or assign it directly."
            unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, advice)
        else:
            return
    on_host = not unit.is_device_code(index) and variable.storage in ("device", "object")
    if on_host and not measured and not (around and around[0] in code.macros):
        if tokens.at(index - 1) != "using" and not file.macro_at(index) and unit.compiled_as_cuda:
            reason = (
                f"host code uses `{tokens.text[index]}`, which is now a device_global and has another type and size"
            )
            unit.report(
                index,
                Code.DEVICE_VARIABLE,
                reason,
                "Check what this does with it; xlate::get_symbol_size gives its size.",
            )
        return
    stop = name_end(tokens, index) if variable.is_template else index + 1
    if not (variable.storage == "device" and variable.is_array and tokens.at(stop) == "[" and not on_host):
        unit.insert(tokens.start[first], _RULE, before)
        unit.insert(tokens.end(stop - 1), _RULE, after)


def _sizes_in_macros(file: SourceFile, copying: set[str]) -> None:
    """A macro that copies to a symbol may be given a device_global, and take its size."""
    tokens = file.tokens
    for macro in file.macros:
        for index in range(*macro_body(macro)) if macro.name in copying else ():
            if (
                tokens.text[index] in (macro.parameters or ())
                and tokens.at(index - 1) in ("(", "*", "sizeof")
                and "sizeof" in _calls_around(tokens, index)[:1]
            ):
                file.unit.insert(tokens.start[index], _RULE, "xlate::object(")
                file.unit.insert(tokens.end(index), _RULE, ")")
                file.unit.headers.add("sycl/symbols.h")
