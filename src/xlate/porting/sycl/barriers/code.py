"""Device code as this pass reads it: each routine with its calls, its macros and its jumps."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.graph import calls_in, calls_of
from xlate.cpp.model.calling.lifetimes import initializer_arguments
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import LOOPS, Statement, header_parts
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.closures import Closures

JUMPS = ("return", "break", "continue")
_DECLARES_NO_VARIABLE = ("typedef", "using", "static_assert", "struct", "class", "union", "enum", "namespace")


_MAY_WAIT = re.compile(r"__syncthreads|\bbar(rier)?\.|cooperative_groups|\bcub\b|thread_scope")


class Jump(NamedTuple):
    """A `return`, `break` or `continue`, or the use of a macro that has one."""

    statement: Statement
    word: str
    macro: Call | None = None


def called_value(call: Call) -> Expression | None:
    """The `f` of `f(x)`, where that is an object and no function's name."""
    is_object = call.kind == "function" and call.node is not None and call.node.children[0] is call.receiver
    return call.receiver if is_object else None


class DeviceCode:
    def __init__(self, program: Program) -> None:
        self.program, self.graph = program, program.spaces.device_code
        self.closures = Closures(program)
        self._codes: dict[Routine, Code] = {}
        self._jumps: dict[Routine, tuple[str, ...]] = {}
        self._callees: dict[Call, Sequence[Routine]] = {}
        self._declares: dict[Routine, bool] = {}

    def of(self, routine: Routine) -> "Code":
        if routine not in self._codes:
            self._codes[routine] = Code(self, routine)
        return self._codes[routine]

    def callees(self, call: Call) -> Sequence[Routine]:
        """What a call may run on the device. Through a pointer, that is any function whose address is taken."""
        if call not in self._callees:
            is_unseen = call.kind in ("reference", "launch") or self.is_of_library(call)
            self._callees[call] = () if is_unseen else self._candidates(call)
        return self._callees[call]

    def is_of_library(self, call: Call) -> bool:
        """Whether it runs a vendored library that has no barriers. Like any other library, that is not looked into."""
        callees = call.callees.candidates if self._libraries and call.kind != "macro" else ()
        return bool(callees) and all(isinstance(each, Function) and each.file in self._libraries for each in callees)

    @functools.cached_property
    def _libraries(self) -> set[SourceFile]:
        files = {file for file in self.program.files if file.path in self.program.vendored}
        return set() if any(_MAY_WAIT.search(file.tokens.source) for file in files) else files

    def _candidates(self, call: Call) -> Sequence[Routine]:
        found: Sequence[Routine] = call.callees.candidates
        if call.kind == "pointer":
            fitting = (each for each in self._pointed_to if self.program.overloads.takes(each, len(call.arguments)))
            found = [*found, *fitting]
        if call.callees.resolved:
            return found
        if called := called_value(call):
            found = [
                each
                for each in found
                if not isinstance(each, Function) or self.closures.may_be(call.file, called, each)
            ]
        return [each for each in found if isinstance(each, MacroDefinition) or self._may_run_here(each)]

    def _may_run_here(self, function: Function) -> bool:
        spaces = self.program.spaces
        return spaces.may_run_on_device(function) and not spaces.is_kernel(function)

    @functools.cached_property
    def _pointed_to(self) -> list[Function]:
        named = (each for each in self.graph.calls if isinstance(each, Function) and not each.is_kernel)
        return [each for each in named if self.is_value(each)]

    @functools.cached_property
    def callables(self) -> list[Function]:
        """All lambdas and call operators."""
        functions = (each for each in self.graph.calls if isinstance(each, Function))
        return [each for each in functions if each.is_lambda or each.name == "operator()"]

    def is_value(self, function: Function) -> bool:
        """Whether the program names a function without calling it."""
        may_be_one = function.name.isidentifier() and not function.is_constructor
        for file, index in self.program.templates.mentions(function) if may_be_one else ():
            nodes = self.program.files.outline(file).nodes_at(index)
            is_called = len(nodes) > 1 and nodes[1].kind == "call" and nodes[1].children[0] is nodes[0]
            if not is_called:
                return True
        return False

    @functools.cached_property
    def callers(self) -> dict[Routine, list[tuple[Routine, Call]]]:
        found: dict[Routine, list[tuple[Routine, Call]]] = defaultdict(list)
        for routine, calls in self.graph.calls.items():
            for call in calls:
                for callee in self.callees(call):
                    found[callee].append((routine, call))
        return found

    def reaching(self, seeds: Sequence[Routine]) -> list[Routine]:
        """`seeds`, and the routines that may call one of them."""
        found, seen = list(seeds), set(seeds)
        for routine in found:
            for caller, _ in self.callers.get(routine, ()):
                if caller not in seen:
                    seen.add(caller)
                    found.append(caller)
        return found

    def jumps_of(self, macro: Routine) -> tuple[str, ...]:
        """The words with which a macro leaves the code around it."""
        if macro not in self._jumps:
            self._jumps[macro] = ()
            code = self.of(macro)
            found = {jump.word for jump in code.jumps(code.block)}
            self._jumps[macro] = tuple(word for word in JUMPS if word in found)
        return self._jumps[macro]

    def declares(self, macro: Routine) -> bool:
        """Whether a macro declares something for the code after it."""
        if macro not in self._declares:
            self._declares[macro] = False
            code = self.of(macro)
            self._declares[macro] = any(map(code.declares, code.block.children))
        return self._declares[macro]


class Code:
    """One function, lambda or macro."""

    def __init__(self, device: DeviceCode, routine: Routine) -> None:
        self.device, self.program, self.routine = device, device.program, routine
        self.file, self.tokens = routine.file, routine.file.tokens
        self.body = self.program.body(routine)
        self.block = self.body.block
        self.is_macro = isinstance(routine, MacroDefinition)
        known = device.graph.calls.get(routine)
        self.calls = calls_of(self.program, routine) if known is None else known
        self._by_owner: dict[Expression | Variable | None, list[Call]] = defaultdict(list)
        for call in self.calls:
            self._by_owner[call.node or call.variable].append(call)
        # The name of a macro with arguments is no use of its own.
        for call in self.calls:
            if call.kind == "macro" and call.node and call.node.kind == "call":
                self._by_owner.pop(call.node.children[0], None)

    def calls_of(self, owner: Expression | Variable | None) -> Sequence[Call]:
        """Those of a node, written or not; those that make and destroy a variable; or those for members and bases."""
        return self._by_owner.get(owner, ())

    def include(self, tree: Expression) -> None:
        """Let `calls_of` know an expression of the routine's file that stands outside it."""
        for call in calls_in(self.program, self.file, tree):
            self._by_owner[call.node].append(call)

    def word(self, statement: Statement) -> str:
        return self.tokens.at(statement.first)

    def macro_use(self, statement: Statement) -> Call | None:
        """The macro that is all of a simple statement, or the head of a `macro` one."""
        if statement.kind not in ("simple", "macro") or self.word(statement) not in self.program.files.macros:
            return None
        trees = () if self.body.declared_by(statement) else self.body.expressions(statement)
        return next((call for tree in trees for call in self.calls_of(tree) if call.kind == "macro"), None)

    def declares(self, statement: Statement) -> bool:
        """Whether a statement, or the macro that it is, declares something for those after it."""
        if statement.kind != "simple":
            return False
        if self.body.declaration_at(statement.first) or self.word(statement) in _DECLARES_NO_VARIABLE:
            return True
        use = self.macro_use(statement)
        return use is not None and any(map(self.device.declares, use.callees.candidates))

    def head_word(self, statement: Statement) -> str:
        """The `for`, `while` or `if` that the head of a `macro` statement stands for. Empty if it is more than that."""
        use = self.macro_use(statement)
        words = set()
        for code in map(self.device.of, use.callees.candidates if use else ()):
            head = code.open_head
            words.add(code.word(head) if head else "")
        return words.pop() if len(words) == 1 else ""

    @property
    def open_head(self) -> Statement | None:
        """For a macro that is the head of one loop or branch and nothing else, that head."""
        statements = self.block.children
        is_head = len(statements) == 1 and statements[0].kind == "unknown" and statements[0].head != (0, 0)
        return statements[0] if is_head and self.is_macro else None

    def condition(self, statement: Statement) -> Span:
        parts = header_parts(self.tokens, statement)
        return parts[1] if self.word(statement) == "for" and len(parts) == 3 else statement.head

    def is_constant_branch(self, statement: Statement) -> bool:
        return statement.kind == "if" and self.tokens.at(statement.first + 1) == "constexpr"

    def is_loop(self, statement: Statement) -> bool:
        return statement.kind in LOOPS or (statement.kind == "macro" and self.head_word(statement) != "if")

    def runs_once(self, statement: Statement) -> bool:
        """Whether it is a `do { ... } while (0)` that is no more than its block."""
        if statement.kind != "do" or self.tokens.text[slice(*statement.head)] not in (["0"], ["false"]):
            return False
        return not any(self.jumps(statement.children[0], ("break", "continue")))

    def inside(self, statement: Statement) -> Sequence[Statement]:
        """Its children, and the blocks in its expressions."""
        return (*self.body.inner_blocks.get(statement, ()), *statement.children)

    @property
    def macros(self) -> list[MacroDefinition]:
        """Those that it expands, however indirectly."""
        found: list[MacroDefinition] = []
        codes = [self]
        for code in codes:
            used = (
                each for call in code.calls for each in call.callees.candidates if isinstance(each, MacroDefinition)
            )
            more = [each for each in dict.fromkeys(used) if each not in found]
            found += more
            codes += map(self.device.of, more)
        return found

    @functools.cached_property
    def parents(self) -> dict[Statement, Statement]:
        return {child: each for each in self.body.statements() for child in self.inside(each)}

    def jumps(self, statement: Statement, words: tuple[str, ...] = JUMPS) -> Iterator[Jump]:
        """Those that leave a statement."""
        if statement.kind == "simple":
            if self.word(statement) in words:
                yield Jump(statement, self.word(statement))
            elif use := self.macro_use(statement):
                made = {word for macro in use.callees.candidates for word in self.device.jumps_of(macro)}
                yield from (Jump(statement, word, use) for word in words if word in made)
        if self.is_loop(statement):
            words = tuple(word for word in words if word == "return")
        elif statement.kind == "switch":
            words = tuple(word for word in words if word != "break")
        for child in self.inside(statement):
            yield from self.jumps(child, words)

    def last_statements(self, statement: Statement) -> list[Statement]:
        """Those after which nothing more of `statement` runs."""
        inner: Sequence[Statement] = ()
        if statement.kind == "if":
            inner = statement.children
        elif statement.kind == "block" or self.runs_once(statement):
            inner = statement.children[-1:]
        return [statement, *(found for child in inner for found in self.last_statements(child))]

    def listed(self, node: Expression) -> list[Expression]:
        """The operands of `a, b, c`, or else the node alone."""
        found = [node]
        while found[0].kind == "binary" and self.tokens.text[found[0].token] == ",":
            found[:1] = found[0].children
        return found

    def initial_values(self, variable: Variable) -> Sequence[Expression]:
        """What follows the `=` of a variable, or the items between its brackets."""
        if variable.initializer is None:
            return ()
        return initializer_arguments(self.file, self.body.expression(variable.initializer))
