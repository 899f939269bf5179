"""Where CUDA's qualifiers stand, in person or as macros."""

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import QUALIFIERS


def qualifier_tokens(program: Program, file: SourceFile) -> list[int]:
    """Those in code, dead code too. The ones that only make up such a macro are left out."""
    macros = program.files.outline(file).qualifier_macros
    places = (index for index in file.tokens.find_any({*QUALIFIERS, *macros}) if file.is_code(index))
    return [index for index in places if not ((around := file.macro_at(index)) and around.name in macros)]


def first_qualifier(program: Program, function: Function) -> int | None:
    """That in the head of a function, or the start of its specifiers if another declaration has the qualifier."""
    if function.declaration is None:
        return None
    first, macros = function.declaration.specifiers[0], program.files.outline(function.file).qualifier_macros
    words = function.file.tokens.text
    return next((i for i in range(first, function.token) if words[i] in QUALIFIERS or words[i] in macros), first)
