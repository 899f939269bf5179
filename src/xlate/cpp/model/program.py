"""One program, and all that the model can say about it. Each answer is worked out when it is first asked for."""

import functools
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from xlate.cpp.model.calling.calls import Calls
from xlate.cpp.model.calling.effects import Effects
from xlate.cpp.model.calling.lifetimes import Lifetimes
from xlate.cpp.model.calling.overloads import Overloads
from xlate.cpp.model.files import Files, Includes, Sources
from xlate.cpp.model.lookup import Names
from xlate.cpp.model.macros import Macros
from xlate.cpp.model.pasting import Pastes, find_pastes
from xlate.cpp.model.reading.bodies import Body
from xlate.cpp.model.reading.entities import Entity, Function, Routine, Typed
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.spaces import Spaces
from xlate.cpp.model.templates import Templates
from xlate.cpp.model.types import Types
from xlate.cpp.syntax.names import KEYWORDS, QUALIFIERS
from xlate.cpp.syntax.shapes import may_declare
from xlate.cpp.syntax.standard import STANDARD_FUNCTIONS, STANDARD_MACROS
from xlate.cpp.tokens import Tokens, is_identifier


class Program:
    """`library_names` are the names that CUDA and its libraries declare. Their headers are never read.

    `defines` are the `-D` flags that the build may give. The `vendored` files are libraries, of which little is used.
    """

    library_namespaces = frozenset((name,) for name in "std thrust cub cuda cooperative_groups nvcuda".split())
    """Namespaces that a program may add to, and that have more in them than it shows."""

    def __init__(
        self,
        files: Iterable[SourceFile],
        included: Includes | None = None,
        library_names: Container[str] = (),
        sources: Sources | None = None,
        defines: Iterable[str] = (),
        vendored: Container[Path] = (),
    ) -> None:
        self._library_names, self.vendored = library_names, vendored
        self._defined = {flag.removeprefix("-D").partition("=")[0] for flag in defines}
        self.files = Files(files, included or {}, sources or Sources())
        self.macros = Macros(self.files)
        self.names = Names(self)
        self.types = Types(self)
        self.templates = Templates(self)
        self.overloads = Overloads(self)
        self.calls = Calls(self)
        self.lifetimes = Lifetimes(self)
        self.spaces = Spaces(self)
        self.effects = Effects(self)

    def is_library_name(self, name: str) -> bool:
        """Whether the global namespace has this name without the program."""
        return name in self._library_names or name in STANDARD_FUNCTIONS

    @functools.cached_property
    def pastes(self) -> Pastes:
        return find_pastes(self.files)

    def is_outer_macro(self, name: str) -> bool:
        """Whether the build or a library may have defined a macro before the program does."""
        return name in self._defined or name in STANDARD_MACROS or name in self._library_names

    def body(self, routine: Routine) -> Body:
        return self.files.outline(routine.file).body(routine)

    def routine_at(self, file: SourceFile, index: int) -> Routine | None:
        """The innermost function, lambda or macro that a token is in."""
        return self.files.outline(file).scope_at(index).routine

    def declared(self, name: str) -> list[Entity]:
        """All live entities of a name, in any scope. Macros and their parameters are none."""
        found: dict[Entity, None] = {}
        for file in () if name in KEYWORDS else self.files.mentioning(name):
            for index in file.tokens.find_all(name):
                if may_declare(file.tokens, index) and file.is_code(index) and not file.is_dead(index):
                    entity = self.files.outline(file).declared_at(index)
                    if entity and entity.name == name and not self.macros.parameter_at(file, index):
                        found[entity] = None
        return list(found)

    def declared_with(self, file: SourceFile, index: int) -> Sequence[Typed | Function]:
        """What a declaration introduces, given a token of it that comes before its first name."""
        return self.files.outline(file).declared_with(index)

    def entities(self, file: SourceFile, reads: Callable[[Routine], bool]) -> Iterator[Entity]:
        """All that a file declares, in dead code too. Only the bodies that `reads` accepts are looked into."""
        outline = self.files.outline(file)
        for scope in (outline.root, *(outline.definition(macro).scope for macro in file.macros)):
            yield from outline.within(scope, reads)

    def functions(self, *, marked: bool = False) -> Iterator[Function]:
        """All live functions and lambdas. With `marked`, only those that CUDA's qualifiers may put on the device."""
        for file in self.files:
            marks = QUALIFIERS.union(self.files.outline(file).qualifier_macros)
            if marked and marks.isdisjoint(file.tokens.words):
                continue
            find = functools.partial(self._functions_in, file, marks if marked else marks | {"{"})
            yield from file.remembered((Function, marked, self.files.outline(file)), find)

    def _functions_in(self, file: SourceFile, words: Collection[str]) -> list[Function]:
        entities = self.entities(file, functools.partial(self._mentions, words))
        return [each for each in entities if isinstance(each, Function) and not each.is_dead]

    @staticmethod
    def _mentions(words: Collection[str], routine: Routine) -> bool:
        first, stop = (routine.signature.body or (0, 0)) if isinstance(routine, Function) else routine.macro.body_span
        inside = routine.file.tokens.text[first + isinstance(routine, Function) : stop]
        return not frozenset(words).isdisjoint(inside)

    @functools.cached_property
    def has_classes(self) -> bool:
        """Whether the program may have a class with a constructor, a destructor or a conversion."""
        return any(
            isinstance(each, Function) and (each.is_constructor or each.name == "operator" or each.name[:1] == "~")
            for file in self.files
            if _may_have_special_members(file.tokens)
            for each in self.entities(file, functools.partial(self._mentions, ("struct", "class", "union")))
        )


def _may_have_special_members(tokens: Tokens) -> bool:
    """Whether the word `operator` occurs, or a class's name before `(`. A macro may stand before that name."""
    keywords = tokens.find_any(("struct", "class", "union"))
    if keywords and "operator" in tokens.words:
        return True
    names = {word for index in keywords for word in takewhile(is_identifier, tokens.text[index + 1 : index + 4])}
    return any(tokens.at(index + 1) == "(" for index in tokens.find_any(names))


def program_of(source: str, library_names: Container[str] = (), name: str = "main.cu") -> tuple[Program, SourceFile]:
    """A program that is one text."""
    file = SourceFile(Path(name), Tokens(source))
    return Program([file], library_names=library_names), file
