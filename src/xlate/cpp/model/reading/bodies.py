"""The code of one function or macro: its statements, their declarations and their expressions."""

import functools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from xlate.cpp.model.reading.declaring import Declarer
from xlate.cpp.model.reading.entities import Function, Routine, Scope, Variable
from xlate.cpp.syntax.declarations import Declaration, parse_declaration
from xlate.cpp.syntax.expressions import Expression, parse_expression
from xlate.cpp.syntax.statements import Statement, header_parts, parse_block, parse_statements
from xlate.cpp.tokens import END, Span

_LEADING_WORDS = ("return", "case", "goto", "break", "continue")


class Body:
    """Lambdas, and the functions of a local class or of a macro, have bodies of their own."""

    def __init__(self, routine: Routine, declarer: Declarer) -> None:
        self.routine, self.file, self.tokens, self._declarer = routine, routine.file, routine.file.tokens, declarer
        self.variables: list[Variable] = []
        """Its local variables, in order. Parameters are not among them."""
        self.inner_blocks: dict[Statement, list[Statement]] = {}
        """The blocks inside a statement's expressions: the arguments of macros, and GNU's `({ ... })`."""
        self._declarations: dict[int, Declaration] = {}
        self._declared: dict[Statement, list[Variable]] = {}
        self._operands: dict[Statement, list[Span]] = {}
        self._trees: dict[Span, Expression] = {}
        self.block = self._read(routine)
        """All of its statements. That of a macro has no braces of its own."""

    def _read(self, routine: Routine) -> Statement:
        tokens, roles = self.tokens, self._declarer.roles
        if isinstance(routine, Function):
            if routine.signature.body is None:
                return Statement("block", routine.token, routine.token, routine.token)
            block = parse_block(tokens, routine.signature.body, roles, self.file.dead)
            self._visit(block, routine.inner)
            return block
        first, stop = routine.macro.body_span
        if self._defines_functions((first, stop)):
            self._declarer.outer((first, stop), routine.scope)
            return Statement("block", first, stop - 1, first)
        block = Statement("block", first, stop - 1, first, children=parse_statements(tokens, (first, stop), roles))
        for statement in block.children:
            self._visit(statement, routine.scope)
        return block

    def _defines_functions(self, span: Span) -> bool:
        """Whether a macro's body belongs in a namespace or a class, and not in a function."""
        place, stop = span
        while place < stop:
            if self.tokens.text[place] in ("template", "namespace", "__global__", "operator"):
                return self.tokens.at(place - 1) not in (".", "->", "::", "using")
            if place == span[0] or self.tokens.text[place - 1] in (";", "}"):
                found = parse_declaration(self.tokens, (place, stop), self._declarer.roles, "outer")
                signature = found.declarators[0].signature if found and found.declarators else None
                if found and signature and (found.type or found.words) and (signature.body or found.words):
                    return signature.body is not None or "__device__" in found.words
            place = (self.tokens.closer(place) or place) + 1
        return False

    def _visit(self, statement: Statement, scope: Scope) -> None:
        declarer, kind = self._declarer, statement.kind
        if kind == "directive":
            directive = self.tokens.directive_of(statement.first)
            if directive and directive.last < statement.last:  # dead code is still translated
                for dead in parse_statements(self.tokens, (directive.last + 1, statement.last + 1), declarer.roles):
                    self._visit(dead, scope)
        elif kind == "simple":
            self._simple(statement, scope)
        elif kind == "unknown" and statement.head != (0, 0):  # a loop or a branch whose body follows the macro
            self._head(statement, scope)
        elif kind == "unknown":
            covered = statement.children[0].first if statement.children else statement.last + 1
            self._operand(statement, (statement.first, covered), scope)
        elif kind != "label":
            scope = declarer.open("block", scope, statement.span)
            if kind != "block":
                self._head(statement, scope)
        for child in statement.children:
            is_lone = kind not in ("block", "unknown") and child.kind == "simple"
            self._visit(child, declarer.open("block", scope, child.span) if is_lone else scope)

    def _simple(self, statement: Statement, scope: Scope) -> None:
        tokens, first = self.tokens, statement.first
        stop = statement.last if tokens.text[statement.last] == ";" else statement.last + 1
        if tokens.text[first] == "namespace":
            self._declarer.namespace(first, stop, scope)
        elif tokens.text[first] in _LEADING_WORDS:
            self._operand(statement, (first + 1, stop), scope)
        elif not (self._declarer.using(first, stop, scope) or self._declare(statement, (first, stop), scope)):
            self._operand(statement, (first, stop), scope)

    def _head(self, statement: Statement, scope: Scope) -> None:
        tokens, parts = self.tokens, header_parts(self.tokens, statement)
        if statement.kind == "macro":
            if tokens.text[statement.first] != "catch" or not self._declare(statement, _inside(statement), scope):
                self._operand(statement, statement.head, scope)
            return
        for place, part in enumerate(parts):
            starts = place == 0 and len(parts) > 1
            over_range = tokens.text[statement.first] == "for" and len(parts) < 3 and place == len(parts) - 1
            if over_range and (colon := self._range_colon(part)):
                self._declare(statement, (part[0], colon), scope)
                for variable in self._declared.get(statement, ()):
                    variable.range = colon + 1, part[1]
                self._operand(statement, (colon + 1, part[1]), scope)
            elif not (place < 2 and self._declare(statement, part, scope, needs_value=not starts)):
                self._operand(statement, part, scope)

    def _range_colon(self, span: Span) -> int | None:
        return next((place for place in range(*span) if self.tokens.text[place] == ":"), None)

    def _declare(self, statement: Statement, span: Span, scope: Scope, *, needs_value: bool = False) -> bool:
        """Whether `span` is a declaration. `a & b` is none in a condition (`needs_value`) or at a macro's end."""
        tokens = self.tokens
        found = parse_declaration(tokens, span, self._declarer.roles, "local") if span[1] - span[0] > 1 else None
        if found is None or found.stop < span[1]:
            return False
        for declarator in found.declarators[:1]:
            is_given = declarator.initialized and tokens.text[declarator.span[1]] in ("=", "{")
            is_conjunction = tokens.text[declarator.span[0]] == "&&" and not found.words
            is_product = tokens.at(span[1]) == END and declarator.span[0] < declarator.name and not found.words
            if (needs_value or is_conjunction or is_product) and not is_given:
                return False
        self._declarations[span[0]] = found
        for entity in self._declarer.declare(found, scope, is_local=True):
            if isinstance(entity, Variable):
                self.variables.append(entity)
                self._declared.setdefault(statement, []).append(entity)
                if entity.initializer and entity.initializer not in self.operands(statement)[-1:]:
                    self._operand(statement, entity.initializer, scope)
        return True

    def _operand(self, statement: Statement, span: Span, scope: Scope) -> None:
        if span[0] < span[1]:
            self._operands.setdefault(statement, []).append(span)
            for braces in self._declarer.lambdas(span, scope):
                block = parse_block(self.tokens, braces, self._declarer.roles, self.file.dead)
                self.inner_blocks.setdefault(statement, []).append(block)
                self._visit(block, scope)

    def declaration_at(self, first: int) -> Declaration | None:
        """The declaration that a statement, or a part of its head, is. `first` is the first token of that."""
        return self._declarations.get(first)

    def declared_by(self, statement: Statement) -> list[Variable]:
        """The variables of a statement itself or of its head, without those of its children."""
        return self._declared.get(statement, [])

    def operands(self, statement: Statement) -> Sequence[Span]:
        """The tokens of each of a statement's `expressions`, which are not parsed for this."""
        return self._operands.get(statement, ())

    def expressions(self, statement: Statement) -> list[Expression]:
        """Those of a statement itself or of its head, in order. Initializers are among them."""
        return [self.expression(span) for span in self.operands(statement)]

    def expression(self, span: Span) -> Expression:
        """The tree of some tokens. It is the same object each time."""
        if span not in self._trees:
            self._trees[span] = parse_expression(self.tokens, span, self._declarer.roles)
        return self._trees[span]

    def member_initializers(self) -> list[Expression]:
        """Those of a constructor. Each reads like a call of the member or the base."""
        spans = self.routine.signature.initializers if isinstance(self.routine, Function) else ()
        return list(map(self.expression, spans))

    def statements(self) -> Iterator[Statement]:
        """All live statements, those of `inner_blocks` too."""
        pending = [self.block]
        while pending:
            for statement in pending.pop().walk():
                yield statement
                pending += self.inner_blocks.get(statement, ())

    def statement_at(self, index: int) -> Statement:
        """The innermost statement that a token is in."""
        found = self.block
        while True:
            inner = _holding(found.children, index) or _holding(self.inner_blocks.get(found, ()), index)
            if inner is None:
                return found
            found = inner

    @functools.cached_property
    def words(self) -> frozenset[str]:
        """The texts of its tokens, from a constructor's initializers on."""
        first = self.routine.signature.parameters[1] if isinstance(self.routine, Function) else self.block.first
        return frozenset(self.tokens.text[first : self.block.last + 1])


def _holding(statements: Sequence[Statement], index: int) -> Statement | None:
    """Of some statements in order, the one that a token is in."""
    after = bisect_right(statements, index, key=attrgetter("first"))
    return statements[after - 1] if after and index <= statements[after - 1].last else None


def _inside(statement: Statement) -> Span:
    """What is between the parentheses of `catch (...)`."""
    return statement.first + 2, statement.head[1] - 1
