"""Which values may differ between the threads of a block.

A variable varies if it is ever given something that does, or is given anything under a condition that does. What is
read from one place in memory is the same for all. Where names leave doubt, the answer is that it varies.
"""

import functools
from collections.abc import Iterator

from xlate.cpp.syntax.old_statements import LOOPS, Statement, StructureError, header_parts, parse_block
from xlate.cpp.tokens import Span
from xlate.porting.sycl import expressions
from xlate.porting.sycl.model import DeviceCode, Routine, ptx_meanings
from xlate.porting.sycl.scopes import bindings, declared_in, parameter_names

VOTES = frozenset({"__syncthreads_or", "__syncthreads_and", "__syncthreads_count"})
_SOURCES = frozenset(
    "threadIdx thread_rank thread_index meta_group_rank clock clock64 __activemask coalesced_threads".split()
)
_SOURCE_PREFIXES = ("atomic", "__nv_atomic", "__shfl", "__ballot", "__any", "__all", "__match", "__reduce", "curand")


def _bearing_on_barriers(code: DeviceCode) -> Iterator[Routine]:
    """All but the functions that have no barrier and that nothing calls, and the kernels that keep to themselves."""
    waiting = code.reaching({"__syncthreads", *VOTES})
    is_plain = not any("groups" in file.unit.names.families for file in code.files)
    live = code.reached({"", *code.kernels, *waiting})
    for routine in code.definitions():
        name, words = routine.function.name, routine.words
        alone = routine.function.is_kernel and code.named.keys().isdisjoint(code.reached(words, macros_only=True))
        if not is_plain or name in waiting or (name in live and not alone):
            yield routine


class Uniformity:
    """The facts that cross functions."""

    def __init__(self, code: DeviceCode) -> None:
        self.code = code
        words = set().union(
            *(routine.words for routine in code.routines), *(m.body for g in code.macros.values() for m in g)
        )
        self.names = (
            code.reaching({word for word in words if word in _SOURCES or word.startswith(_SOURCE_PREFIXES)})
            - code.kernels
        )
        """The functions, macros and class members whose value may vary."""
        self.arguments: set[tuple[str, int]] = set()
        self._called = words
        self._in_macros = {word for group in code.macros.values() for macro in group for word in macro.body}
        self.bodies = {routine: Body(routine, self) for routine in _bearing_on_barriers(code)}
        while self._size() != self._pass():
            pass

    def _size(self) -> int:
        return len(self.names) + len(self.arguments) + sum(len(body.varying) for body in self.bodies.values())

    def _pass(self) -> int:
        for body in self.bodies.values():
            body.update()
        return self._size()

    def is_given_varying(self, routine: Routine, place: int) -> bool:
        name = routine.function.name
        return not routine.function.is_kernel and (
            name not in self._called or name in self._in_macros or (name, place) in self.arguments
        )

    @functools.cached_property
    def assigning_macros(self) -> set[str]:
        return self.code.reaching(expressions.CHANGES, macros_only=True)


class Body:
    """One function's statements and variables."""

    def __init__(self, routine: Routine, program: Uniformity) -> None:
        self.routine, self.tokens, self._program = routine, routine.tokens, program
        first, stop = routine.function.body or (0, 0)
        self.unreadable: int | None = None
        """The token at which the statements could not be followed."""
        try:
            self.block = parse_block(self.tokens, first, routine.file.unit.dead)
        except StructureError as error:
            self.block, self.unreadable = Statement("simple", first, stop - 1, first), error.index
        self.bound = bindings(self.tokens, routine.function, self.block)
        self._lives = dict(self.bound)
        self._outer_life: dict[int, int] = {}
        self._separate_counters()
        self.varying: set[int] = set()
        """The tokens that declare varying variables."""
        self.divergent: set[Statement] = set()
        """The statements that only some threads may reach."""
        self._parameters = parameter_names(self.tokens, routine.function)
        self._shared = routine.file.variable_names
        self._calls = {
            statement: [
                (self.tokens.text[name], arguments)
                for name, arguments, _ in expressions.calls(self.tokens, self._own_tokens(statement))
                if self.tokens.text[name] in program.code.named
            ]
            for statement in self.block.walk()
        }
        self._writes = {statement: list(self._written(statement)) for statement in self.block.walk()}

    def _separate_counters(self) -> None:
        """In `for (i = 0; ...)` the counter starts a new life, whatever other loops have left in it."""
        text = self.tokens.text
        for loop in self.block.walk():
            first, stop = header_parts(self.tokens, loop)[0]
            restarts = loop.kind == "for" and text[first + 1] == "=" and text[first] not in text[first + 1 : stop]
            if restarts and first in self._lives:
                outer = self._outer_life[first] = self._lives[first]
                self._lives |= {index: first for index in range(*loop.span) if self._lives.get(index) == outer}

    def varies(self, span: Span) -> bool:
        tokens, place = self.tokens, span[0]
        while place < span[1]:
            text = tokens.text[place]
            if text in VOTES or text == "sizeof":
                place = tokens.closer(place + 1) or place
            elif (
                self._lives[place] in self.varying
                if place in self.bound
                else text in self._program.names or "threadIdx" in ptx_meanings(text)
            ):
                return True
            place += 1
        return False

    def condition(self, statement: Statement) -> Span:
        parts = header_parts(self.tokens, statement)
        return parts[1] if statement.kind == "for" and len(parts) == 3 else statement.head

    def splits(self, statement: Statement) -> bool:
        """Whether threads that reach a branch or loop together may go through it differently."""
        if statement.kind == "if" and self.tokens.at(statement.first + 1) == "constexpr":
            return False
        leaves = exits(self, statement.children[0]) if statement.kind in (*LOOPS, "macro", "switch") else ()
        uneven = statement not in self.divergent and any(found in self.divergent for found in leaves)
        return uneven or self.varies(self.condition(statement))

    def update(self) -> None:
        for place, name in enumerate(self._parameters):
            if name is not None and self._program.is_given_varying(self.routine, place):
                self.varying.add(name)
        self._visit(self.block, False)

    def _visit(self, statement: Statement, divergent: bool) -> None:
        if divergent:
            self.divergent.add(statement)
        inside = divergent or (statement.kind != "block" and bool(statement.children) and self.splits(statement))
        for target, source, declares in self._writes[statement]:
            if (inside and not declares) or self.varies(source):
                if target in self.bound:
                    life: int | None = self._lives[target]
                    while life is not None:
                        self.varying.add(life)
                        life = self._outer_life.get(life)
                elif not self.routine.function.is_kernel:
                    self._program.names.add(self.tokens.text[target])
        for name, arguments in self._calls[statement]:
            self._program.arguments.update((name, n) for n, span in enumerate(arguments) if self.varies(span))
        for child in statement.children:
            self._visit(child, inside)

    def _own_tokens(self, statement: Statement) -> Span:
        return statement.span if statement.kind == "simple" else statement.head

    def _written(self, statement: Statement) -> Iterator[tuple[int, Span, bool]]:
        """(variable, what its new value is made from, whether this is its declaration)."""
        tokens = self.tokens
        if statement is self.block:  # a constructor's initializers
            span = (self.routine.function.parameters_end, statement.first)
            yield from ((name, (name + 1, closer), False) for name, _, closer in expressions.calls(tokens, span))
        for span in [statement.span] if statement.kind == "simple" else header_parts(tokens, statement):
            declared = declared_in(tokens, span)
            declarators = (
                [found for found in declared.declarators if self.bound.get(found.name) == found.name]
                if declared
                else []
            )
            for found in declarators:
                yield found.name, (declared.specifiers[0] if declared else found.name, found.stop), True
            initializers = {found.span[1] for found in declarators}
            for index in range(*span):
                if index not in initializers and tokens.text[index] in expressions.CHANGES:
                    place = expressions.written_place(tokens, index)
                    if place and self._is_private(*place):
                        yield place[0], span, False
            yield from ((index, span, False) for index in self._handed_over(span) if self._is_private(index, False))

    def _is_private(self, variable: int, through: bool) -> bool:
        declaration = self.bound.get(variable)
        if declaration is None:
            return not through
        is_memory = declaration in self._parameters or "*" in self.tokens.text[declaration - 2 : declaration]
        return declaration not in self._shared and not (through and is_memory)

    def _handed_over(self, span: Span) -> Iterator[int]:
        """The local variables that a call, a macro or inline PTX may change."""
        tokens, code = self.tokens, self._program.code
        for name, arguments, closer in expressions.calls(tokens, span):
            text = tokens.text[name]
            if tokens.at(name - 1) == "." and name - 2 in self.bound and text in code.named:
                yield name - 2
            for place, (first, stop) in enumerate(arguments):
                root = first + (tokens.text[first] == "&")
                by_reference = any(
                    "&" in words and "const" not in words
                    for routine in code.named.get(text, ())
                    for words in (
                        routine.tokens.text[slice(*p)] for p in routine.function.parameters[place : place + 1]
                    )
                )
                is_array = stop == first + 1 and tokens.at(self.bound.get(root, -2) + 1) == "["
                changes = root > first or by_reference or is_array or text in self._program.assigning_macros
                if changes and root in self.bound and self._is_private(root, tokens.at(root + 1) in ("[", "->")):
                    yield root
            if text in ("asm", "__asm__", "volatile", "__volatile__"):
                yield from (i for i in range(name, closer) if i in self.bound and tokens.at(i - 2)[:2] in ('"=', '"+'))


def exits(
    body: Body, statement: Statement, words: tuple[str, ...] = ("return", "break", "continue")
) -> Iterator[Statement]:
    """The `return`, `break` and `continue` statements that jump out of `statement`."""
    if statement.kind == "simple" and body.tokens.text[statement.first] in words:
        yield statement
    caught = ("break", "continue") if statement.kind in (*LOOPS, "macro") else ("break",) * (statement.kind == "switch")
    for child in statement.children:
        yield from exits(body, child, tuple(word for word in words if word not in caught))
