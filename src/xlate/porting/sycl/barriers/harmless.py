"""What any work-item may evaluate, whatever its variables hold, because it reads no memory and changes nothing.

A division by zero does not trap on a device.
"""

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Class, Function, MacroParameter, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.code import Code, DeviceCode
from xlate.porting.sycl.barriers.uniformity.places import is_private

IMPLICIT = ("construct", "destroy", "convert")
_PURE = frozenset(
    "min max abs fabs fabsf fmin fmax fminf fmaxf sqrt sqrtf __mul24 __umul24 size_t "
    "this_thread_block tiled_partition thread_rank size num_threads group_index thread_index meta_group_rank".split()
)
_HARMFUL_SYMBOLS = frozenset({"++", "--", "delete", "throw"})
_MAX_DEPTH = 30


class Harmless:
    def __init__(self, device: DeviceCode) -> None:
        self._device, self._program = device, device.program
        self._known: dict[Routine | MacroParameter | Variable, bool] = {}
        self._depth = 0

    def expression(self, code: Code, tree: Expression) -> bool:
        return all(self.operation(code, node) for node in tree.walk())

    def operation(self, code: Code, node: Expression) -> bool:
        """Of a node itself, whatever its operands do."""
        kind, symbol, calls = node.kind, code.tokens.at(node.token), code.calls_of(node)
        if not all(self._call(code, call) for call in calls):
            return False
        if kind in ("index", "assign", "new", "launch") or (kind == "unknown" and node.span[0] < node.span[1]):
            return False
        if kind in ("prefix", "postfix"):
            return symbol not in _HARMFUL_SYMBOLS and symbol != "*"
        if kind == "member":
            inner = node.children[0]
            if code.tokens.at(inner.span[1]) == "->" and code.tokens.at(inner.token) != "this":
                return False
        if kind in ("name", "member"):
            return all(map(self._named, self._program.names.meaning(code.file, node.token).candidates))
        return True

    def _named(self, entity: object) -> bool:
        if isinstance(entity, Variable):  # a blank object's references lead nowhere
            return not (entity.kind == "member" and entity.declarator.is_reference)
        if not isinstance(entity, MacroParameter):
            return True
        if entity not in self._known:
            self._known[entity] = False
            self._known[entity] = all(each and self._argument(*each) for each in self._program.macros.arguments(entity))
        return self._known[entity]

    def _argument(self, file: SourceFile, span: Span) -> bool:
        routine = self._program.routine_at(file, span[0])
        if routine is None or span[0] == span[1]:
            return True
        code = self._device.of(routine)
        around = (node for node in self._program.files.outline(file).nodes_at(span[0]) if node.span == span)
        node = next(around, None)
        return node is not None and self.expression(code, node)

    def _call(self, code: Code, call: Call) -> bool:
        callees = self._device.callees(call)
        if call.kind == "reference":
            return True
        if call.kind == "macro" or call.kind in IMPLICIT:
            return all(map(self.routine, callees))
        if callees:
            is_constant = all(isinstance(each, Function) and "constexpr" in each.words for each in callees)
            return is_constant and call.node is not None and self._is_constant(code, call.node)
        name = code.tokens.at(call.token)
        return call.kind == "function" and (name in _PURE or name.startswith("make_"))

    def _is_constant(self, code: Code, tree: Expression) -> bool:
        """Whether it may have to stay a constant expression."""
        names = (node for node in tree.walk() if node.kind == "name")
        meanings = [self._program.names.meaning(code.file, node.token) for node in names]
        variables = (each for meaning in meanings for each in meaning.candidates if isinstance(each, Variable))
        return all(meaning.candidates for meaning in meanings) and all(self._is_fixed(code, each) for each in variables)

    def _is_fixed(self, code: Code, variable: Variable) -> bool:
        if variable not in self._known:
            self._known[variable] = "constexpr" in variable.words
            if "const" in variable.words and variable.initializer and variable.kind != "parameter":
                is_here = variable.scope.routine is code.routine
                self._known[variable] = not is_here or all(
                    self._is_constant(code, v) for v in code.initial_values(variable)
                )
        return self._known[variable]

    def routine(self, routine: Routine) -> bool:
        """Whether it does no more than work out values, and give them to its own variables or to a new object."""
        if routine not in self._known:
            # A constant that is made from nothing has no way to any memory.
            is_constant = isinstance(routine, Function) and routine.is_constructor and "constexpr" in routine.words
            self._known[routine] = is_constant and isinstance(routine, Function) and not routine.parameters
            if not self._known[routine] and self._depth < _MAX_DEPTH:
                self._depth += 1
                self._known[routine] = self._body(self._device.of(routine))
                self._depth -= 1
        return self._known[routine]

    def members(self, cls: Class) -> bool:
        """Whether the initializers that a class gives its members read no memory and change nothing."""
        for member in self._program.lifetimes.data_members(cls):
            tree = self._program.files.outline(member.file).initializer(member)
            for node in tree.walk() if tree else ():
                symbol = member.file.tokens.at(node.token)
                reads = node.kind == "index" or (node.kind == "prefix" and symbol == "*") or symbol.startswith("atomic")
                if (
                    reads
                    or node.kind == "assign"
                    or symbol in _HARMFUL_SYMBOLS
                    or not self._only_computes(member, node)
                ):
                    return False
        return True

    def _only_computes(self, member: Variable, node: Expression) -> bool:
        call = self._program.calls.at(member.file, node)
        return call is None or all(map(self.routine, self._device.callees(call)))

    def _body(self, code: Code) -> bool:
        initializers = code.body.member_initializers()
        calls = [*code.calls_of(None), *(call for node in initializers for call in code.calls_of(node))]
        return (
            all(self._call(code, call) for call in calls)
            and all(self.expression(code, child) for node in initializers for child in node.children[1:])
            and all(self._statement(code, statement) for statement in code.body.statements())
        )

    def _statement(self, code: Code, statement: Statement) -> bool:
        if statement.kind not in ("block", "simple", "if", "directive"):
            return False
        if code.is_macro and code.word(statement) in ("return", "break", "continue", "goto"):
            return False
        calls = (call for variable in code.body.declared_by(statement) for call in code.calls_of(variable))
        trees = code.body.expressions(statement)
        values = (tree.children[1] if self._sets_own(code, tree) else tree for tree in trees)
        return all(self._call(code, call) for call in calls) and all(self.expression(code, tree) for tree in values)

    def _sets_own(self, code: Code, node: Expression) -> bool:
        if node.kind != "assign" or code.calls_of(node) or not isinstance(code.routine, Function):
            return False
        target = node.children[0]
        is_plain = target.kind == "name" or (target.kind == "member" and code.tokens.at(target.span[0]) == "this")
        variable = self._program.names.meaning(code.file, target.token).resolved if is_plain else None
        if not isinstance(variable, Variable) or variable.declarator.is_reference or "static" in variable.words:
            return False
        if variable.kind == "member":
            return code.routine.is_constructor and self.expression(code, target)
        return is_private(variable) and variable.scope.routine is code.routine
