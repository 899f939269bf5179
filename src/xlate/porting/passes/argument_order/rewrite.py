"""Give the arguments that g++ evaluates first a variable each: before their statement, or else in a lambda."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, Inside, Part
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.porting.draft import Draft, each_file
from xlate.porting.passes.argument_order.operands import is_direct_initializer
from xlate.porting.passes.argument_order.plan import CannotReorderError, Early, Plan, returns_variable
from xlate.porting.passes.argument_order.suspects import Suspects
from xlate.rules.unit import Unit

_RULE = "argument-order"


def _suspects(draft: Draft) -> Suspects:
    return Suspects(draft.program)


@each_file
def keep_argument_order(draft: Draft, unit: Unit) -> None:
    file, program = unit.file, draft.program
    # A library that others build too does not count on one compiler's order.
    if file.path not in draft.job.owned or file.path in program.vendored:
        return
    trees: dict[Expression, None] = {}
    for index in sorted(set(draft.analysis(_suspects).of(file.tokens))):
        if file.is_code(index) and not file.is_dead(index) and program.spaces.at(file, index) != "device":
            trees |= dict.fromkeys(program.files.outline(file).nodes_at(index)[-1:])
    rewriter = _Rewriter(draft, unit)
    for tree in trees:
        rewriter.rewrite(tree)


class _Rewriter:
    def __init__(self, draft: Draft, unit: Unit) -> None:
        self._draft, self._program = draft, draft.program
        self._unit, self._file, self._tokens = unit, unit.file, unit.tokens
        self._counts = Counter[Routine | None]()

    def rewrite(self, tree: Expression) -> None:
        plan, routine = Plan(self._program, self._file, tree), self._program.routine_at(self._file, tree.span[0])
        for region in plan.regions:
            clashing = list(plan.outermost(region))
            sides = _sides(self._program, routine) if clashing else set()
            if "host" not in sides:
                continue
            try:
                if "device" in sides:
                    raise CannotReorderError("the device runs this code too, and starts with the first")
                if self._tokens.directives_in(region.span):
                    raise CannotReorderError("there are directives among them")
                if region is tree and (statement := self._leading(tree, routine)):
                    self._before_statement(statement, plan.early(tree), routine)
                else:
                    for node in clashing:
                        self._in_lambda(node, plan.early(node), routine)
            except CannotReorderError as error:
                reason = (
                    "these operands affect each other, and clang may evaluate them in another order than g++, "
                    f"which the port cannot keep because {error}"
                )
                advice = "Evaluate them in separate statements. g++ starts with a call's last argument."
                self._unit.report(clashing[0].span[0], Code.ARGUMENT_ORDER, reason, advice)

    def _leading(self, tree: Expression, routine: Routine | None) -> Statement | None:
        """The statement that evaluates a tree before all else, and each time that it runs."""
        if not isinstance(routine, Function):
            return None
        body = self._program.body(routine)
        statement = body.statement_at(tree.span[0])
        is_plain = statement.kind == "simple" and statement.start == statement.first
        if not is_plain or self._tokens.text[statement.last] != ";" or body.expressions(statement)[:1] != [tree]:
            return None
        variables = body.declared_by(statement)
        is_first = not variables or (variables[0].initializer == tree.span and "static" not in variables[0].words)
        return statement if is_first and not self._tokens.directives_in(statement.span) else None

    def _before_statement(self, statement: Statement, early: list[Early], routine: Routine | None) -> None:
        assert routine is not None
        body, tokens = self._program.body(routine), self._tokens
        start, end = tokens.extent(statement.span)
        before = tokens.at(statement.first - 1)
        if body.declared_by(statement):
            needs_braces = before in (")", "else")
        else:  # no jump may pass a variable's initializer
            needs_braces = before not in (";", "{", "}") or not body.words.isdisjoint(("case", "goto"))
        starts_line = "\n" in tokens.source[tokens.end(statement.first - 1) : start]
        gap = self._file.new_line(statement.first) if starts_line and not needs_braces else " "
        parts = self._declarations(early, gap, routine)
        self._unit.edits.append(Edit(start, start, ("{ ", *parts) if needs_braces else tuple(parts), _RULE))
        if needs_braces:
            self._unit.insert(end, _RULE, " }")

    def _in_lambda(self, node: Expression, early: list[Early], routine: Routine | None) -> None:
        program, file = self._program, self._file
        initializers = program.body(routine).member_initializers() if routine else []
        if node in initializers or is_direct_initializer(program, file, node):
            raise CannotReorderError("no statement can come before this initializer")
        call = program.calls.at(file, node)
        result = "() -> auto & " if call and returns_variable(call) else " "
        sites = program.macros.sites(routine) if isinstance(routine, MacroDefinition) else [(file, node.span[0])]
        is_local = all(program.files.outline(each).scope_at(index).kind != "namespace" for each, index in sites)
        start, end = self._tokens.extent(node.span)
        declarations, inside = self._declarations(early, " ", routine), Inside(start, end)
        parts: tuple[Part, ...]
        if self._is_c:
            parts = ("({ ", *declarations, inside, "; })")
        else:
            # Parentheses keep the `[` from an attribute's `[[`, and from `delete []`.
            opening = f"[{'&' if is_local else ''}]{result}{{ "
            parts = (opening, *declarations, "return ", inside, "; }()")
            parts = ("(", *parts, ")") if self._tokens.at(node.span[0] - 1) in ("[", "delete") else parts
        self._unit.edits.append(Edit(start, end, parts, _RULE, encloses=True))

    def _declarations(self, early: Sequence[Early], gap: str, routine: Routine | None) -> list[Part]:
        """Replaces each operand by a variable, and returns their declarations."""
        parts: list[Part] = []
        for each, name in zip(early, self._names(routine), strict=False):
            start, end = self._tokens.extent(each.node.span)
            kind = "__auto_type " if self._is_c else "auto &&" if each.is_reference else "auto "
            use = f"std::move({name})" if each.is_moved and not self._is_c else name
            self._unit.edits.append(Edit(start, end, (use,), _RULE, encloses=True))
            parts += [f"{kind}{name} = ", Inside(start, end), f";{gap}"]
        return parts

    def _names(self, routine: Routine | None) -> Iterator[str]:
        while True:
            self._counts[routine] += 1
            if not self._program.files.mentioning(name := f"arg{self._counts[routine]}"):
                yield name

    @functools.cached_property
    def _is_c(self) -> bool:
        """Whether a C compiler reads the file."""
        job = self._draft.job
        units = [path for path in job.project.sources if path.suffix == ".c" and path not in job.cuda_units]
        return self._file.path in job.project.reachable(units)


def _sides(program: Program, routine: Routine | None) -> set[str]:
    """Where a routine does run: `host`, `device` or both. For code that may run on either, its users decide."""
    found, seen, pending = set[str](), {routine}, [routine]
    while pending:
        each = pending.pop()
        space = "both" if isinstance(each, MacroDefinition) else program.spaces.of(each) if each else "host"
        if each is None or space != "both":
            found.add(space)
            continue
        if isinstance(each, MacroDefinition):
            places = program.macros.sites(each)
        elif each.name.isidentifier() and not each.is_constructor:
            places = program.templates.mentions(each)
        else:
            return {"host", "device"}
        users = {program.routine_at(*place) for place in places} - seen
        seen |= users
        pending += users
    return found
