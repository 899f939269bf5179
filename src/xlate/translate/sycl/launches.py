"""Launches, and kernels whose address is taken. include/sycl/launch.h and its neighbours have the other half."""

from collections.abc import Iterator

from xlate.diagnostics import Code
from xlate.rewrite.edits import Edit
from xlate.rewrite.engine import qualifier
from xlate.syntax.launches import Launch, callee_start, launches
from xlate.syntax.tokens import Span, is_identifier
from xlate.translate.sycl.kernels import Kernels, name_end
from xlate.translate.sycl.model import DeviceCode, SourceFile, macro_body
from xlate.translate.sycl.warps import WarpUse

_RULE = "launch"
_BEFORE_VALUE = frozenset("= , ( ) { ? : return <".split())
_AFTER_VALUE = frozenset(", ; ) } : > >> \n".split(" "))
_ONLY_LOOK = ("cudaFunc", "cudaOccupancy", "decltype", "sizeof")
"""These take a kernel without ever launching it."""


class LaunchRewriter:
    def __init__(self, code: DeviceCode, warps: WarpUse) -> None:
        self._code, self._warps, self._kernels = code, warps, Kernels(code)
        self._launches = {file: launches(file.tokens) for file in code.files}
        self._chevron_macros = {
            macro.name
            for file, found in self._launches.items()
            for launch in found
            if (macro := file.macro_at(launch.opening[0]))
            and macro_body(macro) == (launch.opening[0], launch.closing[1])
        }
        """Macros such as `#define ON(n) <<<1, n>>>`."""
        self._kernel_parameters: set[tuple[str, str]] = set()
        """The (macro, parameter) pairs that are given a kernel."""
        while (
            more := {p for file in code.files for span, _ in self._values(file) for p in self._receivers(file, span)}
            - self._kernel_parameters
        ):
            self._kernel_parameters |= more

    def rewrite(self, file: SourceFile, shared: bool) -> None:
        """A `shared` file may be given kernels that this program does not have."""
        for launch in (*self._launches[file], *self._through_macros(file)):
            self._launch(file, launch, shared)
        for span, index in self._values(file):
            if not self._receivers(file, span) and not file.tokens.at(self._enclosing(file, span) - 1).startswith(
                _ONLY_LOOK
            ):
                self._address(file, span, index)

    def _through_macros(self, file: SourceFile) -> Iterator[Launch]:
        tokens = file.tokens
        for index, text in enumerate(tokens.text) if self._chevron_macros else ():
            if text in self._chevron_macros and tokens.at(index - 1) not in ("define", "undef", "ifdef", "ifndef"):
                bare = self._code.macros[text][0].parameters is None
                stop = index + 1 if bare else (tokens.partner(index + 1) or index) + 1
                yield Launch((callee_start(tokens, index), index), (index, index), (stop, stop), tokens.partner(stop))

    def _launch(self, file: SourceFile, launch: Launch, shared: bool) -> None:
        unit, tokens, macro = file.unit, file.tokens, file.macro_at(launch.opening[0])
        unit.families.add("runtime")
        first, stop = max(launch.callee[0], macro.body_first if macro else 0), launch.callee[1]
        if macro and macro.name in self._chevron_macros:
            unit.replace(launch.opening, _RULE)
            unit.replace(launch.closing, _RULE)
            return
        if first >= stop:
            reason, advice = "the kernel of this launch is not written next to it", "Put the kernel before the `<<<`."
            unit.report(stop, Code.UNSUPPORTED_CONSTRUCT, reason, advice)
            return
        if file.function_at(stop):
            reason = "SYCL cannot launch a kernel from device code"
            unit.report(stop, Code.DEVICE_LAUNCH, reason, "Launch it from the host, or call its body.")
            return
        name = self._kernel_named(file, (first, stop))
        warps = self._warps.applies_to(None if name is None else tokens.text[name]) or (shared and name is None)
        if name is not None and self._is_plain(file, name):
            before, between = "xlate::launch<", ", xlate::warps>(" if warps else ">("
        elif (
            tokens.text[first : first + 2] == ["(", "*"]
            or tokens.text[stop - 1] == "]"
            or "?" in tokens.text[first:stop]
        ):
            before, between = "xlate::launch(", ", "
            unit.headers.add("sycl/kernel_pointers.h")
        else:
            before, between = f"xlate::launch{'<xlate::warps>' * warps}(XLATE_KERNEL(", "), "
            unit.headers.add("sycl/kernel_names.h")
            if name is not None:
                self._spell_out_arguments(file, launch, tokens.text[name])
        unit.insert(tokens.start[first], _RULE, before)
        self._chevrons(file, launch, between)

    @staticmethod
    def _chevrons(file: SourceFile, launch: Launch, between: str) -> None:
        unit, tokens = file.unit, file.tokens

        def blank(before: int) -> bool:
            return not tokens.source[tokens.end(before) : tokens.start[before + 1]].strip(" \t")

        stop, (closing, after) = launch.callee[1], launch.closing
        if launch.opening[0] == launch.opening[1]:
            unit.edits.append(
                Edit(
                    tokens.end(stop - 1),
                    tokens.start[stop] if blank(stop - 1) else tokens.end(stop - 1),
                    (between,),
                    _RULE,
                )
            )
            unit.insert(tokens.end(after - 1), _RULE, ")")
            return
        opened = launch.opening[1]
        start = tokens.end(stop - 1) if blank(stop - 1) else tokens.start[stop]
        unit.edits.append(
            Edit(start, tokens.start[opened] if blank(opened - 1) else tokens.end(opened - 1), (between,), _RULE)
        )
        surplus = "".join(tokens.text[closing:after])[3:]
        start = tokens.end(closing - 1) if blank(closing - 1) else tokens.start[closing]
        end = tokens.start[after] if tokens.at(after) == "(" and blank(after - 1) else tokens.end(after - 1)
        unit.edits.append(Edit(start, end, (surplus + ")",), _RULE))

    def _kernel_named(self, file: SourceFile, span: Span) -> int | None:
        """The token of the kernel that `span` names, with or without scopes and template arguments."""
        tokens, place = file.tokens, span[0]
        while place < span[1] and "::" in (tokens.at(place), tokens.at(place + 1)):
            place += 1
        named = tokens.at(place) in self._code.kernels and min(name_end(tokens, place), span[1]) == span[1]
        return place if named and not self._is_hidden(file, place) else None

    def _is_hidden(self, file: SourceFile, index: int) -> bool:
        """Whether something else of that name stands in the way of the kernel."""
        tokens, name, macro = file.tokens, file.tokens.text[index], file.macro_at(index)
        if name in self._code.macros or (macro and name in (macro.parameters or ())):
            return True
        owners = file.unit.structure.context(index).owners
        return any(
            found.reach[0] <= tokens.start[index] < found.reach[1] if found.reach else found.owner in owners
            for found in file.unit.structure.declarations({name})
            if not found.function
        )

    def _is_plain(self, file: SourceFile, name: int, launched: bool = True) -> bool:
        tokens, stop = file.tokens, name_end(file.tokens, name)
        arguments = tokens.split(name + 1, stop - 1, templates=True) if stop > name + 1 else []
        defaults = any(found.optional for listed in self._kernels.signatures(tokens.text[name]) for found in listed)
        return self._kernels.is_one_function(tokens.text[name], arguments) and not (launched and defaults)

    def _spell_out_arguments(self, file: SourceFile, launch: Launch, kernel: str) -> None:
        """Null pointers and braced lists get their meaning from a parameter's type, which a deduced launch lacks."""
        tokens = file.tokens
        arguments = (tokens.arguments(launch.closing[1], templates=True) or ([], 0))[0]
        fitting = [
            listed
            for listed in self._kernels.signatures(kernel)
            if sum(not found.optional for found in listed) <= len(arguments) <= len(listed)
        ]
        for place, span in enumerate(arguments):
            written, parameters = tokens.text[slice(*span)], [listed[place] for listed in fitting]
            if written in (["NULL"], ["0"]) and parameters and all(found.is_pointer for found in parameters):
                file.unit.replace(span, _RULE, "nullptr")
            elif written[:1] == ["{"]:
                types = {found.type for found in parameters if not (found.is_pointer or found.is_number)}
                if len(types) == 1:
                    rule = file.unit.rules.plain(type_name := types.pop())
                    file.unit.insert(tokens.start[span[0]], _RULE, (rule and rule.replacement(type_name)) or type_name)

    def _values(self, file: SourceFile) -> Iterator[tuple[Span, int]]:
        """Where host code uses a kernel as a value: the tokens with any `&`, and that of the name."""
        tokens = file.tokens
        names = self._code.kernels | {parameter for _, parameter in self._kernel_parameters}
        for index, text in enumerate(tokens.text):
            if text not in names or file.function_at(index):
                continue
            first, stop = qualifier(tokens, index)[1], name_end(tokens, index)
            first -= tokens.at(first - 1) == "::"
            first -= tokens.at(first - 1) == "&" and tokens.at(first - 2) in _BEFORE_VALUE
            macro = file.macro_at(index)
            if tokens.at(first - 1) not in _BEFORE_VALUE or tokens.at(stop) not in _AFTER_VALUE:
                continue
            if macro and text in (macro.parameters or ()):
                if index >= macro.body_first and (macro.name, text) in self._kernel_parameters:
                    yield (first, stop), index
            elif (
                text in self._code.kernels
                and not self._is_hidden(file, index)
                and (macro or not tokens.directive_of(index))
            ):
                yield (first, stop), index

    @staticmethod
    def _enclosing(file: SourceFile, span: Span) -> int:
        """The `(` of the innermost call that `span` is in, or 0."""
        tokens, place = file.tokens, span[0] - 1
        while tokens.at(place) not in ("", ";", "{", "}", "\n"):
            if tokens.text[place] == "(" and is_identifier(tokens.at(place - 1)):
                return place
            place = (tokens.partner(place) or place) - 1 if tokens.text[place] == ")" else place - 1
        return 0

    def _receivers(self, file: SourceFile, span: Span) -> set[tuple[str, str]]:
        """The macro parameters that `span` is the whole argument for."""
        tokens, opener = file.tokens, self._enclosing(file, span)
        macros = [macro for macro in self._code.macros.get(tokens.at(opener - 1), ()) if macro.parameters]
        arguments = (tokens.arguments(opener, templates=True) or ([], 0))[0] if macros else []
        whole = (span, (span[0] - 1, span[1] + 1))
        return {
            (macro.name, macro.parameters[min(place, len(macro.parameters) - 1)])
            for macro in macros
            for place, argument in enumerate(arguments)
            if argument in whole and macro.parameters
        }

    def _address(self, file: SourceFile, span: Span, index: int) -> None:
        unit, tokens = file.unit, file.tokens
        callees = (launch.callee for launch in self._launches[file])
        if any(first <= index < stop and "?" not in tokens.text[first:stop] for first, stop in callees):
            return
        name, macro = tokens.text[index], file.macro_at(index)
        given = macro is not None and name in (macro.parameters or ())
        warps = self._warps.applies_to(None if given else name)
        if tokens.text[span[0]] == "&":
            unit.replace((span[0], span[0] + 1), _RULE)
        # Where no pointer type picks the function, the name itself has to.
        untyped = tokens.at(span[0] - 1) in (")", "<") or tokens.at(span[0] - 3) == "auto"
        if given or untyped or tokens.at(index + 1) == "<" or self._is_plain(file, index, launched=False):
            before, after = "xlate::kernel_pointer<", f"{', xlate::warps' * warps}>()"
            unit.headers.add("sycl/kernel_pointers.h")
        else:
            before, after = f"XLATE_KERNEL_POINTER(xlate::{'warps' if warps else 'any_sub_groups'}, ", ")"
            unit.headers.add("sycl/kernel_names.h")
        unit.insert(tokens.start[span[0]], _RULE, before)
        unit.insert(tokens.end(span[1] - 1), _RULE, after)
