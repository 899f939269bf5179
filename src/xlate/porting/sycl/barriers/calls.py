"""Expressions under flags: every work-item makes the calls that lead to a barrier, and only some do the rest."""

from collections.abc import Iterable, Iterator, Sequence

from xlate.cpp.edits import Part
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Function, Routine, Variable
from xlate.cpp.model.types import classes_of, with_pointers
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.porting.sycl.barriers.analysis import Analysis
from xlate.porting.sycl.barriers.code import Code, called_value
from xlate.porting.sycl.barriers.guards import Flags, Guards, NotUniformError
from xlate.porting.sycl.barriers.harmless import IMPLICIT
from xlate.porting.sycl.barriers.passing import ACTIVE
from xlate.porting.sycl.barriers.sites import Site
from xlate.porting.sycl.barriers.uniformity.places import is_private, operands, paired

_LARGER = "it is part of a larger expression"


def conditional_operands(code: Code, node: Expression) -> Sequence[Expression]:
    """Those that are evaluated or not, as the first operand decides."""
    is_logical = node.kind == "binary" and code.tokens.at(node.token) in ("&&", "||", "and", "or")
    return node.children[1:] if is_logical or node.kind == "conditional" else ()


class Expressions:
    def __init__(self, analysis: Analysis, code: Code, guards: Guards) -> None:
        self._analysis, self._code, self._tokens, self._guards = analysis, code, code.tokens, guards
        self._sites, self._harmless = analysis.sites, analysis.harmless
        self.entered: dict[Routine, None] = {}
        """The routines that work-items now enter with their flag cleared."""
        self.macro_arguments: dict[Place, dict[str, str]] = {}
        self._reads_memory = False

    def take_need(self) -> bool:
        """Whether a call since the last question expects its flag in local memory."""
        needed, self._reads_memory = self._reads_memory, False
        return needed

    def _within(self, node: Expression) -> list[Site]:
        return self._sites.find(self._code, node.span)

    def _at(self, node: Expression) -> list[Site]:
        return [site for site in self._within(node) if site.node is node]

    def is_harmless(self, node: Expression) -> bool:
        return self._harmless.expression(self._code, node)

    def value(self, node: Expression, flags: Flags) -> None:
        """Let any work-item evaluate an expression where it stands. One with a cleared flag gets a blank value."""
        sites, children = self._at(node), node.children
        self.enter_implicit(self._code.calls_of(node))
        if not self._within(node):
            self._guard(node, flags)
        elif any(map(self._within, conditional_operands(self._code, node))):
            raise NotUniformError("it is in a conditional expression", self._within(node)[-1].token)
        elif written := [site for site in sites if not (site.call and site.call.kind in IMPLICIT)]:
            self._call(written[0], node, flags)
        elif node.kind == "call" and self._is_construction(node):
            self.values(children[1:], flags)
        elif self._passes_through(node):
            self.values(children, flags)
        else:
            raise NotUniformError(_LARGER, self._within(node)[0].token)

    def values(self, nodes: Iterable[Expression], flags: Flags) -> None:
        for node in nodes:
            self.value(node, flags)

    def _is_construction(self, node: Expression) -> bool:
        return any(
            call.kind == "construct" and call.arguments == node.children[1:] for call in self._code.calls_of(node)
        )

    def _passes_through(self, node: Expression) -> bool:
        """Whether a node does no harm with the blank values of its operands."""
        calls = self._code.calls_of(node)
        if any(call.kind == "macro" for call in calls):  # it may evaluate an argument twice, or not at all
            return False
        is_object = node.kind in ("name", "cast", "list") and all(call.kind in IMPLICIT for call in calls)
        return is_object or self._harmless.operation(self._code, node)

    def _guard(self, node: Expression, flags: Flags) -> None:
        symbol = self._tokens.at(node.token)
        if node.kind == "list" or (node.kind == "postfix" and symbol == "..."):
            self.values(node.children, flags)
        elif node.kind == "member" and self._is_part_of_result(node):  # a reference to it would dangle
            self._guard(node.children[0], flags)
        elif node.kind == "call" and symbol == "{" and self._is_construction(node) and self._passes_through(node):
            self.values(node.children[1:], flags)
        elif not self.is_harmless(node):
            self._guards.expression(node, str(flags))

    def _is_part_of_result(self, node: Expression) -> bool:
        while node.kind == "member" and self._tokens.at(node.children[0].span[1]) == ".":
            node = node.children[0]
        return node.kind == "call"

    def _call(self, site: Site, node: Expression, flags: Flags) -> None:
        """Guard the operands of a site, and tell it the flags."""
        call = site.call
        if site.kind == "library":
            raise NotUniformError("it is in a library's function, which every thread has to call", site.token)
        if self._sites.is_bare(site):
            return
        if call and call.kind == "macro":
            self.use_macro(call, flags)
            return
        if call and call.kind == "operator":
            if call.callees.is_open and not all(self._is_object(each) for each in node.children[:1]):
                raise NotUniformError("it is in an operator whose operands are of unknown types", site.token)
            self.values(node.children, flags)
            self._enter(call)
            return
        if node.kind != "call":
            raise NotUniformError("the function that has it cannot be told which threads take part", site.token)
        self._callee(node.children[0], flags)
        self.values(node.children[1:], flags)
        if call is None or self._enter(call):
            self._guards.before(node.span[1] - 1, f", {flags}" if node.children[1:] else str(flags))
        if call and call.kind == "pointer" and not self.is_harmless(node.children[0]):
            raise NotUniformError("it is behind a pointer to a function", site.token)

    def _is_object(self, node: Expression) -> bool:
        types = self._code.program.types.of_node(self._code.file, node)
        return not types.is_open

    def _callee(self, callee: Expression, flags: Flags) -> None:
        if callee.kind == "member":
            inner = callee.children[0]
            arrow = inner.span[1]
            if self._tokens.at(arrow) == "->" and self._tokens.at(inner.token) != "this":
                if self._within(inner):
                    raise NotUniformError(_LARGER, self._within(inner)[0].token)
                self._guards.before(inner.span[0], f"XLATE_IF({flags}, *")
                self._guards.replace((arrow, arrow + 1), ").")
            else:
                self.value(inner, flags)
        elif callee.kind != "name":
            self.value(callee, flags)

    def _enter(self, call: Call) -> bool:
        """Note that all work-items make a call. Returns whether the flag is its last argument."""
        device, called = self._analysis.device, called_value(call)
        functions = [each for each in device.callees(call) if isinstance(each, Function)]
        by_parameter = bool(functions) and all(map(self._analysis.passing.takes_parameter, functions))
        if called and self._sites.only_passes_on(self._code, called):  # who passes a lambda sees to it
            self._reads_memory = True
        elif by_parameter:
            self.entered |= dict.fromkeys(functions)
        else:
            for function in functions:
                self._reads_memory |= self._enter_by_memory(function, call)
        for function in self._passed(call, functions):
            self._enter_by_memory(function, call)
        return by_parameter

    def _passed(self, call: Call, callees: list[Function]) -> Iterator[Function]:
        """What the arguments may be for those parameters whose calls all work-items make."""
        device, sites = self._analysis.device, self._sites
        closures = device.closures
        for callee in (each for each in callees if sites.depends_on_lambdas(each)):
            for parameter, argument in paired(callee, operands(call, callee)[1]):
                held = closures.held_by(parameter) if isinstance(parameter, Variable) else []
                if any(each in sites.waiting for each in held) and not sites.only_passes_on(self._code, argument):
                    yield from closures.given(call.file, argument)
                    if not closures.is_followed(call.file, argument):
                        yield from filter(closures.escapes, device.callables)

    def _enter_by_memory(self, function: Function, call: Call) -> bool:
        """Returns whether the function has any use for the flag."""
        waits = function in self._sites.waiting
        if not waits and self._harmless.routine(function):
            return False
        if not self._analysis.passing.can_read_memory(function, waits=waits):
            why = "a function on the way to it may also run outside this program's kernels"
            raise NotUniformError(why, call.token if waits else None)
        self.entered[function] = None
        return True

    def enter_implicit(self, calls: Iterable[Call]) -> None:
        """The constructors, destructors and conversions that all work-items now run."""
        for call in calls:
            if call.kind in IMPLICIT:
                self._enter(call)

    def use_macro(self, call: Call, flags: Flags, more: dict[str, str] | None = None) -> None:
        """A macro guards its own statements, and so its arguments, once it has the flags."""
        if inner := [site for argument in call.arguments for site in self._within(argument)]:
            raise NotUniformError("it is in the argument of a macro", inner[0].token)
        name = self._tokens.text[call.token]
        if not self._analysis.passing.can_change(name):
            why = f"the macro `{name}` on the way to it cannot be given another parameter"
            raise NotUniformError(
                why, call.token if self._sites.find(self._code, (call.token, call.token + 1)) else None
            )
        self.entered |= dict.fromkeys(self._code.program.macros.definitions(name))
        self.macro_arguments[Place(self._code.file, call.token)] = {ACTIVE: str(flags) or "true", **(more or {})}

    def can_stay(self, node: Expression) -> bool:
        """Whether `value` can deal with an expression."""
        if not self._within(node):
            return True
        if self._at(node) or self._passes_through(node):
            return all(map(self.can_stay, node.children)) or bool(self._at(node))
        return False

    def is_rest_harmless(self, node: Expression) -> bool:
        """Whether it does no harm outside its sites."""
        if self._at(node) or not self._within(node):
            return bool(self._at(node)) or self.is_harmless(node)
        return self._passes_through(node) and all(map(self.is_rest_harmless, node.children))

    def hoist(self, statement: Statement, node: Expression, flags: Flags) -> tuple[list[Part], list[Part]]:
        """Statements that keep the results of an expression's sites, and that expression with those in their place."""
        tokens, guards, new_line = self._tokens, self._guards, self._guards.new_line(statement.first)
        ahead: list[Part] = []
        rest: list[Part] = []
        place = node.span[0]
        for found in self._outermost(node):
            first, stop = tokens.extent(found.span)
            kept, count = guards.fresh("value"), len(guards.edits)
            self.value(found, flags)
            opening, closing = guards.take_insertions(first, count), guards.take_insertions(stop, count)
            ahead += [
                f"auto {'&&' if self._gives_reference(found) else ''}{kept} = ",
                *opening,
                (first, stop),
                *closing,
            ]
            ahead.append(f";{new_line}")
            if place < found.span[0]:
                gap = tokens.source[tokens.end(found.span[0] - 1) : first]
                rest += [(tokens.end(place - 1) if rest else tokens.start[place], tokens.end(found.span[0] - 1)), gap]
            rest.append(kept)
            place = found.span[1]
        if place < node.span[1]:
            rest += [tokens.source[tokens.end(place - 1) : tokens.start[place]], tokens.extent((place, node.span[1]))]
        return ahead, rest

    def _outermost(self, node: Expression) -> Iterator[Expression]:
        sites, within = self._at(node), self._within(node)
        if not within:
            return
        if any(site.call and site.call.kind in ("destroy", "convert") for site in sites):
            raise NotUniformError(_LARGER, within[0].token)
        if sites:
            yield node
        elif any(map(self._within, conditional_operands(self._code, node))):
            raise NotUniformError("it is in a conditional expression", within[-1].token)
        elif any(call.kind == "macro" for call in self._code.calls_of(node)):
            raise NotUniformError("it is in the argument of a macro", within[0].token)
        elif node.kind == "unknown" or not any(map(self._within, node.children)):
            raise NotUniformError(_LARGER, within[0].token)
        else:
            for child in node.children:
                yield from self._outermost(child)

    def _gives_reference(self, node: Expression) -> bool:
        callees = (each for site in self._at(node) if site.call for each in site.call.callees.candidates)
        return any(isinstance(each, Function) and each.declarator and each.declarator.is_reference for each in callees)

    def effects(self, tree: Expression, flags: Flags) -> None:
        """Expressions that are there for their effects, in a place that has no room for a statement."""
        for node in self._code.listed(tree):
            if not self._within(node):
                self._guards.effect(node, str(flags))
            elif node.kind == "assign" and not self._at(node) and self._is_private_name(node.children[0]):
                self._assign_if(node, flags)
            else:
                self.value(node, flags)

    def _is_private_name(self, node: Expression) -> bool:
        return node.kind == "name" and not self._code.calls_of(node) and self.is_harmless(node)

    def _assign_if(self, node: Expression, flags: Flags) -> None:
        """`x = f()`, where all call `f`: the others assign to a blank."""
        self._guards.expression(node.children[0], str(flags))
        self.value(node.children[1], flags)

    def declaration(self, variable: Variable, flags: Flags) -> None:
        """A variable has to stay in scope, so only its initializer is guarded."""
        if not is_private(variable):
            return
        code = self._code
        self.enter_implicit(code.calls_of(variable))
        self.values(code.initial_values(variable), flags)
        if not variable.declarator.is_reference:
            types = with_pointers(code.program.types.of(variable), -variable.declarator.dimensions)
            if not all(map(self._harmless.members, classes_of(types))):
                raise NotUniformError(
                    f"the members of `{variable.name}` have initializers that not all threads may run"
                )
