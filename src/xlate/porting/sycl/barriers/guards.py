"""Edits that keep a work-item with a cleared flag from doing a statement's work. `predication` decides where."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlate.cpp.edits import Edit, Part, line_end
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.code import Code
from xlate.porting.sycl.barriers.passing import RULE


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
    def __init__(self, code: Code) -> None:
        self.edits: list[Edit] = []
        self._code, self._tokens, self._file = code, code.tokens, code.file
        self._taken = set(self._tokens.text[code.routine.token + 1 : code.block.last + 1])
        self._taken.update(word for macro in code.macros for word in macro.macro.body)
        self._is_one_line = "\n" not in self._tokens.source_of(code.block.span)
        inner = self._file.indentation(code.block.children[0].first) if code.block.children else ""
        self._step = "" if code.is_macro else inner.removeprefix(self._file.indentation(code.block.last)) or "  "
        """One level of the function's indentation."""

    def fresh(self, name: str) -> str:
        """A macro's names start with its own, since its arguments have those of its user."""
        if self._code.is_macro:
            name = f"{self._code.routine.name.lower().strip('_')}_{name}"
        candidates = (f"{name}_{number}" if number > 1 else name for number in itertools.count(1))
        macros = self._code.program.files.macros
        chosen = next(new for new in candidates if new not in self._taken and new not in macros)
        self._taken.add(chosen)
        return chosen

    def new_line(self, index: int, deeper: str = "") -> str:
        """A body that is written on one line stays on it."""
        return " " if self._is_one_line else self._file.new_line(index, deeper)

    def mention(self, flag: str) -> bool:
        """Whether any edit has a flag in it."""
        return any(isinstance(part, str) and flag in part for edit in self.edits for part in edit.parts)

    def _insert(self, offset: int, text: str, earlier: int | None = None) -> None:
        """With `earlier`, it goes ahead of what all but the first so many edits insert at the same offset."""
        if text:
            self.edits.insert(len(self.edits) if earlier is None else earlier, Edit(offset, offset, (text,), RULE))

    def before(self, index: int, text: str, earlier: int | None = None) -> None:
        self._insert(self._tokens.start[index], text, earlier)

    def after(self, index: int, text: str) -> None:
        self._insert(self._tokens.end(index), text)

    def replace(self, span: Span, *parts: Part) -> None:
        self.edits.append(Edit(*self._tokens.extent(span), parts, RULE))

    def remove(self, first: int, last: int) -> None:
        """With the blanks before it."""
        self.edits.append(Edit(self._tokens.end(first - 1), self._tokens.end(last), (), RULE))

    def line_before(self, statement: Statement, text: str, deeper: str = "", earlier: int | None = None) -> None:
        """A line of its own ahead of a statement and of its pragmas."""
        if self._tokens.text[statement.start] == "#":
            own, wanted = (self._file.indentation(index) for index in (statement.start, statement.first))
            self.before(statement.start, wanted.removeprefix(own) + text + line_end(self._tokens.source) + own, earlier)
        else:
            self.before(statement.start, text + self.new_line(statement.first, deeper), earlier)

    def line_after(self, statement: Statement, text: str, indented_as: int | None = None) -> None:
        """A line of its own after a statement and the comment that follows it."""
        source, end = self._tokens.source, self._tokens.end(statement.last)
        rest = source[end : source.find("\n", end)].rstrip("\r")
        new_line = self.new_line(statement.first if indented_as is None else indented_as)
        has_comment = rest.lstrip().startswith("//") and not self._code.is_macro
        self._insert(end + len(rest) if has_comment else end, new_line + text)

    def is_unfinished(self, statement: Statement) -> bool:
        """Whether it ends a macro, and gets its `;` where that is used."""
        is_last = self._code.is_macro and statement.last == self._code.block.last
        return is_last and self._tokens.text[statement.last] not in (";", "}")

    def enclose(self, branch: Statement, earlier: int) -> None:
        """Put braces around a lone statement, and around the edits that follow the first `earlier`."""
        self._insert(self._tokens.end(branch.start - 1), " {", earlier)
        self.close(branch, indented_as=branch.start - 1)

    def close(self, last: Statement, indented_as: int | None = None) -> None:
        """A `}` after a statement."""
        is_ended = any(edit.start == self._tokens.end(last.last) and edit.parts == ("; }",) for edit in self.edits[-1:])
        if self.is_unfinished(last) and not is_ended:
            self.after(last.last, "; }")
        else:
            self.line_after(last, "}", indented_as)

    def make_one(self, statement: Statement, earlier: int) -> None:
        """Let a macro's statement stay one, with all the edits that follow the first `earlier`."""
        opening, ending = "{ ", ""
        if self.is_unfinished(statement):
            jumps = any(self._code.jumps(statement, ("break", "continue")))
            opening, ending = ("if (true) { ", " else (void)0") if jumps else ("do { ", " while (0)")
        self.before(statement.start, opening, earlier)
        self.close(statement)
        self.after(statement.last, ending)

    def finish(self) -> list[Edit]:
        """The edits. What is inserted after moved text joins the edit that moves it, or it would move along."""
        ends = {part[1] for edit in self.edits for part in edit.parts if not isinstance(part, str)}
        replacing = (edit for edit in self.edits if edit.start < edit.end and edit.end in ends)
        for moving in sorted(replacing, key=lambda edit: edit.start):
            following = self.take_insertions(moving.end, 0)
            self.edits[self.edits.index(moving)] = moving._replace(parts=(*moving.parts, *following))
        return self.edits

    def take_insertions(self, offset: int, since: int) -> list[Part]:
        """Withdraw what the edits after the first `since` insert at an offset."""
        taken = [edit for edit in self.edits[since:] if edit.start == edit.end == offset]
        self.edits[since:] = [edit for edit in self.edits[since:] if not edit.start == edit.end == offset]
        return [part for edit in taken for part in edit.parts]

    def open(self, run: Sequence[Statement], condition: str) -> bool:
        """Make `run` depend on `condition`. Returns whether that leaves a brace to close."""
        tokens, first = self._tokens, run[0]
        if len(run) == 1 and first.start == first.first:
            head = tokens.text[first.first : first.head[1]]
            if first.kind == "if" and len(first.children) == 1 and {"=", ";", "constexpr", "#"}.isdisjoint(head):
                self.before(first.head[0], f"{condition} && (")
                self.before(first.head[1], ")")
                return False
            is_argument = (
                self._code.program.macros.parameter_at(self._file, first.first) and first.last <= first.first + 1
            )
            if (
                first.kind == "simple"
                and not is_argument
                and tokens.text[first.first] not in self._code.program.files.macros
            ):
                self.before(first.first, f"if ({condition}) ")
                return False
        self.line_before(first, f"if ({condition}) {{", self._step)
        for index in range(first.start + 1, run[-1].last + 1):
            if "\n" in tokens.source[tokens.start[index - 1] : tokens.start[index]] and not tokens.directive_of(index):
                self.before(index, self._step)
        return True

    def expression(self, node: Expression, condition: str) -> None:
        self.before(node.span[0], f"XLATE_IF({condition}, ")
        self.after(node.span[1] - 1, ")")

    def effect(self, node: Expression, condition: str) -> None:
        self.before(node.span[0], f"XLATE_DO_IF({condition}, ")
        self.after(node.span[1] - 1, ")")
