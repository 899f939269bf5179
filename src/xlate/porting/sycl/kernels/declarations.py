"""What the declarations of a program's kernels say about launching them."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from xlate.cpp.syntax.launches import launches
from xlate.cpp.syntax.old_declarations import ARITHMETIC, parse_variables
from xlate.cpp.syntax.structure import Declaration
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.sycl.expressions import name_end
from xlate.porting.sycl.model import DeviceCode, Routine, SourceFile


@dataclass(frozen=True)
class Parameter:
    type: str
    is_pointer: bool
    is_number: bool
    optional: bool


def parameter(tokens: Tokens, span: Span) -> Parameter:
    words = tokens.text[slice(*span)]
    declared = parse_variables(tokens, *span)
    type_words = tokens.text[slice(*declared.specifiers)] if declared else words
    declarator = words[len(type_words) :] if declared else words
    declarator = declarator[: declarator.index("=")] if "=" in declarator else declarator
    return Parameter(
        tokens.source_of(declared.specifiers if declared else span).removeprefix("const "),
        "*" in declarator or "[" in declarator,
        not ARITHMETIC.isdisjoint(type_words),
        "=" in words,
    )


class Kernels:
    def __init__(self, code: DeviceCode) -> None:
        self._code = code
        self._parameters = functools.cache(lambda r: [parameter(r.tokens, span) for span in r.function.parameters])
        self._namesakes: set[str] = set()
        """Kernel names that host functions have too."""
        self._others: dict[SourceFile, dict[str, list[Declaration]]] = {}
        for file in code.files:
            tokens = file.tokens
            known = {function.name_index for function in file.functions if function.is_kernel}
            known.update(index for launch in launches(tokens) for index in range(*launch.callee))
            for index in tokens.find_any(code.kernels):
                if index not in known and tokens.at(name_end(tokens, index)) == "(":
                    self._namesakes.add(tokens.text[index])

    def signatures(self, name: str) -> list[list[Parameter]]:
        return [self._parameters(routine) for routine in self._code.named.get(name, ()) if routine.function.is_kernel]

    def is_hidden(self, file: SourceFile, index: int) -> bool:
        """Whether something else of that name stands in the way of the kernel."""
        tokens, name, macro = file.tokens, file.tokens.text[index], file.macro_at(index)
        if name in self._code.macros or (macro and name in (macro.parameters or ())):
            return True
        structure = file.unit.structure
        if file not in self._others:
            heads = {function.name_index for function in file.functions}
            self._others[file] = defaultdict(list)
            for found in structure.declarations(self._code.kernels, heads):
                self._others[file][found.name] += [] if found.function else [found]
        return any(
            found.reach[0] <= tokens.start[index] < found.reach[1]
            if found.reach
            else found.owner in structure.context(index).owners
            for found in self._others[file][name]
        )

    def is_plain(self, file: SourceFile, name: int, launched: bool = True) -> bool:
        """Whether a kernel as it is written can be a template argument. Launched so, it would lose its defaults."""
        tokens, stop = file.tokens, name_end(file.tokens, name)
        arguments = tokens.split(name + 1, stop - 1, templates=True) if stop > name + 1 else []
        defaults = any(found.optional for listed in self.signatures(tokens.text[name]) for found in listed)
        return self._is_one_function(tokens.text[name], arguments) and not (launched and defaults)

    def _is_one_function(self, name: str, template_arguments: Sequence[Span]) -> bool:
        """Whether the name with those template arguments is a single function, without the help of a call."""
        routines = self._code.named.get(name, [])
        # Specializations and explicit instantiations repeat their template.
        primary = [r for r in routines if r.tokens.at(r.function.name_index + 1) != "<" and not _repeats(r)]
        shapes = {(len(r.function.parameters), _template_size(r)) for r in primary}
        types = {tuple((p.type, p.is_pointer) for p in self._parameters(r)) for r in primary}
        single = len(shapes) == len(types) == 1 and sum(r.function.body is not None for r in primary) <= 1
        return single and name not in self._namesakes and shapes.pop()[1] == len(template_arguments)


def _repeats(routine: Routine) -> bool:
    template = routine.function.template
    return "template" in routine.function.words or (template is not None and template[0] == template[1])


def _template_size(routine: Routine) -> int | None:
    """None if a pack leaves it open."""
    if routine.function.template is None:
        return 0
    first, closer = routine.function.template
    tokens = routine.tokens
    return None if "..." in tokens.text[first:closer] else len(tokens.split(first - 1, closer, templates=True))
