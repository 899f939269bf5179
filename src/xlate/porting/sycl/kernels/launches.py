"""Launches. support/sycl/launch.h and its neighbours have the other half."""

from collections.abc import Iterator

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit
from xlate.cpp.syntax.launches import Launch, callee_start, launches
from xlate.cpp.tokens import Span
from xlate.porting.sycl.expressions import name_end
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.porting.sycl.model import DeviceCode, SourceFile, macro_body

_RULE = "launch"


class LaunchRewriter:
    def __init__(self, code: DeviceCode, kernels: Kernels, warps: WarpUse) -> None:
        self._code, self._warps, self._kernels = code, warps, kernels
        self._launches = {file: launches(file.tokens) for file in code.files}
        self._chevron_macros = {
            macro.name
            for file, found in self._launches.items()
            for launch in found
            if (macro := file.macro_at(launch.opening[0]))
            and macro_body(macro) == (launch.opening[0], launch.closing[1])
        }
        """Macros such as `#define ON(n) <<<1, n>>>`."""

    def rewrite(self, file: SourceFile, shared: bool) -> None:
        """A `shared` file may be given kernels that this program does not have."""
        for launch in (*self._launches[file], *self._through_macros(file)):
            self._launch(file, launch, shared)

    def _through_macros(self, file: SourceFile) -> Iterator[Launch]:
        tokens = file.tokens
        for index in tokens.find_any(self._chevron_macros):
            text = tokens.text[index]
            if tokens.at(index - 1) not in ("define", "undef", "ifdef", "ifndef"):
                bare = self._code.macros[text][0].parameters is None
                stop = index + 1 if bare else (tokens.closer(index + 1) or index) + 1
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
        callee, name = tokens.text[first:stop], self._kernel_named(file, (first, stop))
        warps = self._warps.applies_to(None if name is None else tokens.text[name]) or (shared and name is None)
        if name is not None and self._kernels.is_plain(file, name):
            before, between = "xlate::launch<", ", xlate::warps>(" if warps else ">("
        elif callee[:2] == ["(", "*"] or callee[-1] == "]" or "?" in callee:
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

        def edge(index: int, far: int, near: int) -> int:
            """`far` if only blanks follow the token at `index`, so that comments and line breaks stay."""
            return near if tokens.source[tokens.end(index) : tokens.start[index + 1]].strip(" \t") else far

        (opening, opened), (closing, closed) = launch.opening, launch.closing
        if opening == opened:  # a macro stands for the chevrons
            end = tokens.end(opening - 1)
            unit.edits.append(Edit(end, edge(opening - 1, tokens.start[opening], end), (between,), _RULE))
            unit.insert(tokens.end(closed - 1), _RULE, ")")
            return
        # The line may break before the chevrons, and what closes the kernel's name belongs before that.
        start = edge(opening - 1, tokens.end(opening - 1), tokens.start[opening])
        if start > tokens.end(opening - 1):
            unit.insert(tokens.end(opening - 1), _RULE, between.rstrip())
            between = ""
        unit.edits.append(
            Edit(start, edge(opened - 1, tokens.start[opened], tokens.end(opened - 1)), (between,), _RULE)
        )
        start, end = edge(closing - 1, tokens.end(closing - 1), tokens.start[closing]), tokens.end(closed - 1)
        end = edge(closed - 1, tokens.start[closed], end) if tokens.at(closed) == "(" else end
        unit.edits.append(Edit(start, end, ("".join(tokens.text[closing:closed])[3:] + ")",), _RULE))

    def _kernel_named(self, file: SourceFile, span: Span) -> int | None:
        """The token of the kernel that `span` names, with or without scopes and template arguments."""
        tokens, place = file.tokens, span[0]
        while place < span[1] and "::" in (tokens.at(place), tokens.at(place + 1)):
            place += 1
        named = tokens.at(place) in self._code.kernels and min(name_end(tokens, place), span[1]) == span[1]
        return place if named and not self._kernels.is_hidden(file, place) else None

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
