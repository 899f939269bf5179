"""Edits that keep a work-item with a cleared flag from doing a statement's work. `predication` decides where."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlate.cpp.edits import Edit, Part, line_end
from xlate.cpp.syntax.old_declarations import Variables
from xlate.cpp.syntax.old_statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.uniformity import Body
from xlate.porting.sycl.expressions import is_harmless
from xlate.porting.sycl.model import DeviceCode

RULE = "barrier"
_STATIC = frozenset({"static", "constexpr", "typedef", "extern", "__shared__"})


class NotUniformError(Exception):
    def __init__(self, why: str, barrier: int | None = None) -> None:
        """Without a `barrier`, the function's first is meant."""
        super().__init__(why)
        self.why, self.barrier = why, barrier


@dataclass(frozen=True)
class Flags:
    """The flags in force at a place. Each of the named ones is what the statement of that name clears."""

    all: tuple[str, ...] = ()
    return_: str = ""
    break_: str = ""
    continue_: str = ""

    def __str__(self) -> str:
        return " && ".join(self.all)

    def plus(self, flag: str, **roles: str) -> "Flags":
        return replace(self, all=(*self.all, flag), **roles)

    def cleared_by(self, keyword: str) -> str:
        return {"return": self.return_, "break": self.break_, "continue": self.continue_}[keyword]


class Guards:
    def __init__(self, code: DeviceCode, body: Body) -> None:
        self.edits: list[Edit] = []
        self._code, self._tokens, self._file = code, body.tokens, body.routine.file
        self._taken = set(body.routine.words)
        self._taken.update(word for span in body.routine.function.parameters for word in body.tokens.text[slice(*span)])
        inner = self._file.indentation(body.block.children[0].first) if body.block.children else ""
        self._step = inner.removeprefix(self._file.indentation(body.block.last)) or "  "
        """One level of the function's indentation."""

    def fresh(self, name: str) -> str:
        candidates = (f"{name}_{number}" if number > 1 else name for number in itertools.count(1))
        chosen = next(new for new in candidates if new not in self._taken and new not in self._code.macros)
        self._taken.add(chosen)
        return chosen

    def _insert(self, offset: int, text: str) -> None:
        self.edits.append(Edit(offset, offset, (text,), RULE))

    def before(self, index: int, text: str) -> None:
        self._insert(self._tokens.start[index], text)

    def after(self, index: int, text: str) -> None:
        self._insert(self._tokens.end(index), text)

    def replace(self, span: Span, *parts: Part) -> None:
        self.edits.append(Edit(*self._tokens.extent(span), parts, RULE))

    def remove(self, first: int, last: int) -> None:
        """With the blanks before it."""
        self.edits.append(Edit(self._tokens.end(first - 1), self._tokens.end(last), (), RULE))

    def line_before(self, statement: Statement, text: str, deeper: str = "") -> None:
        """A line of its own ahead of a statement and of its pragmas."""
        if self._tokens.text[statement.start] == "#":
            own, wanted = (self._file.indentation(index) for index in (statement.start, statement.first))
            self.before(statement.start, wanted.removeprefix(own) + text + line_end(self._tokens.source) + own)
        else:
            self.before(statement.start, text + self._file.new_line(statement.first, deeper))

    def line_after(self, statement: Statement, text: str, indented_as: int | None = None) -> None:
        """A line of its own after a statement and the comment that follows it."""
        source, end = self._tokens.source, self._tokens.end(statement.last)
        rest = source[end : source.find("\n", end)].rstrip("\r")
        new_line = self._file.new_line(statement.first if indented_as is None else indented_as)
        self._insert(end + len(rest) if rest.lstrip().startswith("//") else end, new_line + text)

    def enclose(self, branch: Statement, earlier: int) -> None:
        """Put braces around a lone statement, and around the edits that follow the first `earlier`."""
        offset = self._tokens.end(branch.start - 1)
        self.edits.insert(earlier, Edit(offset, offset, (" {",), RULE))
        self.line_after(branch, "}", indented_as=branch.start - 1)

    def open(self, run: Sequence[Statement], condition: str) -> bool:
        """Make `run` depend on `condition`. Returns whether that leaves a brace to close."""
        tokens, first = self._tokens, run[0]
        if len(run) == 1 and first.start == first.first:
            head = tokens.text[first.first : first.head[1]]
            if first.kind == "if" and len(first.children) == 1 and {"=", ";", "constexpr", "#"}.isdisjoint(head):
                self.before(first.head[0], f"{condition} && (")
                self.before(first.head[1], ")")
                return False
            if first.kind == "simple" and tokens.text[first.first] not in self._code.macros:
                self.before(first.first, f"if ({condition}) ")
                return False
        self.line_before(first, f"if ({condition}) {{", self._step)
        for index in range(first.start + 1, run[-1].last + 1):
            if "\n" in tokens.source[tokens.start[index - 1] : tokens.start[index]] and not tokens.directive_of(index):
                self.before(index, self._step)
        return True

    def expression(self, span: Span, condition: str) -> None:
        words = self._tokens.text[slice(*span)]
        if words[:1] == ["{"]:
            self._items(span[0], condition)
        elif not is_harmless(self._code, words):
            self.before(span[0], f"XLATE_IF({condition}, ")
            self.after(span[1] - 1, ")")

    def _items(self, opener: int, condition: str) -> None:
        for span in self._tokens.split(opener, self._tokens.partner(opener) or opener, templates=True):
            self.expression(span, condition)

    def effect(self, span: Span, condition: str) -> None:
        self.before(span[0], f"XLATE_DO_IF({condition}, ")
        self.after(span[1] - 1, ")")

    def declaration(self, declared: Variables, condition: str, spared: int = -1) -> None:
        """A variable has to stay in scope, so only its initializer is guarded. One with the token `spared` is not."""
        tokens = self._tokens
        if not _STATIC.isdisjoint(tokens.text[slice(*declared.specifiers)]):
            return
        for found in declared.declarators:
            start = found.span[1]
            if not found.initialized or tokens.at(start + 1) == "[" or start < spared < found.stop:
                continue
            if tokens.text[start] == "=":
                self.expression((start + 1, found.stop), condition)
            else:
                self._items(start, condition)
