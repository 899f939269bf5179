"""What the declarations of a program's kernels say about launching them."""

from xlate.cpp.model.reading.entities import Function
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import name_end
from xlate.cpp.syntax.standard import STANDARD_FUNCTIONS
from xlate.porting.draft import Draft


class Kernels:
    def __init__(self, draft: Draft) -> None:
        self._program = program = draft.program
        self.all = [each for each in program.spaces.device_functions if each.is_kernel]
        in_macros = [each for each in self.all if each.scope.routine or not each.name]
        self.names = {each.name for each in self.all if each.name} | program.macros.names_given(in_macros)

    def at(self, file: SourceFile, index: int) -> list[Function]:
        """The kernels that a name means. None if it may be a variable or a macro instead."""
        if file.tokens.at(index) not in self.names or not file.is_code(index):
            return []
        found = self._program.names.meaning(file, index).candidates
        functions = [each for each in found if isinstance(each, Function)]
        return list(filter(self._program.spaces.is_kernel, functions)) if len(functions) == len(found) else []

    def is_plain(self, file: SourceFile, index: int, *, launched: bool = True) -> bool:
        """Whether a kernel's name, as it is written, is one function and so can be a template argument.

        Launched so, it would lose its default arguments.
        """
        program, tokens, kernels = self._program, file.tokens, self.at(file, index)
        meets_standard = tokens.text[index] in STANDARD_FUNCTIONS and "std" in program.names.opened
        if meets_standard or len(kernels) < len(program.names.meaning(file, index).candidates):
            return False
        if launched and any(parameter.initializer for each in kernels for parameter in each.parameters):
            return False
        primary = {body for each in kernels if not _repeats(each) for body in program.overloads.definitions(each)}
        stop = name_end(tokens, index)
        given = len(tokens.split(index + 1, stop - 1, templates=True)) if stop > index + 1 else 0
        return len(primary) == 1 and _template_size(primary.pop()) == given


def _repeats(kernel: Function) -> bool:
    """Whether it is a specialization or an explicit instantiation of a template."""
    lists = kernel.declaration.templates if kernel.declaration else ()
    return "template" in kernel.words or any(first == stop for first, stop in lists)


def _template_size(kernel: Function) -> int | None:
    """None if a pack leaves it open, or the head is a macro."""
    if kernel.declaration is None:
        return None
    if not kernel.declaration.templates:
        return 0
    tokens, (first, closer) = kernel.file.tokens, kernel.declaration.templates[-1]
    return None if "..." in tokens.text[first:closer] else len(tokens.split(first - 1, closer, templates=True))
