"""Edits that keep a work-item with a cleared flag from doing a statement's work. `predication` decides where."""

from collections.abc import Sequence

from xlate.rewrite.edits import Edit, Part
from xlate.syntax.declarations import Variables
from xlate.syntax.statements import Statement
from xlate.syntax.tokens import Span
from xlate.translate.sycl.expressions import is_harmless
from xlate.translate.sycl.model import DeviceCode
from xlate.translate.sycl.uniformity import Body

_RULE = "barrier"
_STATIC = frozenset({"static", "constexpr", "typedef", "extern", "__shared__"})


class Guards:
    def __init__(self, code: DeviceCode, body: Body) -> None:
        self.edits: list[Edit] = []
        self._code, self._tokens, self._file = code, body.tokens, body.routine.file
        self._taken = {*body.routine.words, *code.macros}
        self._taken.update(word for span in body.routine.function.parameters for word in body.tokens.text[slice(*span)])
        inner = self._file.indentation(body.block.children[0].first) if body.block.children else ""
        self.step = inner.removeprefix(self._file.indentation(body.block.last)) or "  "
        """One level of the function's indentation."""

    def fresh(self, name: str) -> str:
        chosen = next(new for new in (name, *(f"{name}_{n}" for n in range(2, 9999))) if new not in self._taken)
        self._taken.add(chosen)
        return chosen

    def before(self, index: int, text: str) -> None:
        self.edits.append(Edit(self._tokens.start[index], self._tokens.start[index], (text,), _RULE))

    def after(self, index: int, text: str) -> None:
        self.edits.append(Edit(self._tokens.end(index), self._tokens.end(index), (text,), _RULE))

    def replace(self, span: Span, *parts: Part) -> None:
        self.edits.append(Edit(*self._tokens.extent(span), parts, _RULE))

    def line_before(self, statement: Statement, text: str, deeper: str = "") -> None:
        """A line of its own ahead of a statement and of its pragmas."""
        if self._tokens.text[statement.start] == "#":
            line_end = "\r\n" if "\r\n" in self._tokens.source else "\n"
            indentation = self._file.indentation(statement.start)
            self.before(
                statement.start,
                self._file.indentation(statement.first).removeprefix(indentation) + text + line_end + indentation,
            )
        else:
            self.before(statement.start, text + self._file.new_line(statement.first, deeper))

    def is_harmless(self, span: Span) -> bool:
        return is_harmless(self._code, self._tokens.text[slice(*span)])

    def statements(self, run: Sequence[Statement], condition: str) -> None:
        """Open a branch around `run`. `close` ends it, once the edits inside are made."""
        if self.is_one_line(run):
            self.before(run[0].first, f"if ({condition}) ")
            return
        self.line_before(run[0], f"if ({condition}) {{", self.step)
        tokens = self._tokens
        for index in range(run[0].start + 1, run[-1].last + 1):
            if "\n" in tokens.source[tokens.start[index - 1] : tokens.start[index] + 1] and not tokens.directive_of(
                index
            ):
                self.before(index, self.step)

    def close(self, run: Sequence[Statement]) -> None:
        if self.is_one_line(run):
            return
        tokens, last = self._tokens, run[-1].last
        rest = tokens.source[tokens.end(last) : tokens.source.find("\n", tokens.end(last))].rstrip("\r")
        offset = tokens.end(last) + len(rest) * (rest.lstrip().startswith("//") and run[-1].last + 1 < len(tokens))
        self.edits.append(Edit(offset, offset, (self._file.new_line(run[0].first) + "}",), _RULE))

    def is_one_line(self, run: Sequence[Statement]) -> bool:
        only = run[0]
        plain = only.kind == "simple" and self._tokens.text[only.first] not in self._code.macros
        return len(run) == 1 and plain and only.start == only.first and self._tokens.text[only.last] == ";"

    def expression(self, span: Span, condition: str) -> None:
        tokens = self._tokens
        if span[0] < span[1] and tokens.text[span[0]] == "{":
            self.items(span[0], condition)
        elif span[0] < span[1] and not self.is_harmless(span):
            self.before(span[0], f"XLATE_IF({condition}, ")
            self.after(span[1] - 1, ")")

    def items(self, opener: int, condition: str) -> None:
        for span in self._tokens.split(opener, self._tokens.partner(opener) or opener, templates=True):
            self.expression(span, condition)

    def effect(self, span: Span, condition: str) -> None:
        if span[0] < span[1]:
            self.before(span[0], f"XLATE_DO_IF({condition}, ")
            self.after(span[1] - 1, ")")

    def declaration(self, declared: Variables, condition: str, spared: Sequence[int] = ()) -> None:
        """A variable has to stay in scope, so only its initializer is guarded. One with a `spared` token is not."""
        tokens = self._tokens
        if not _STATIC.isdisjoint(tokens.text[slice(*declared.specifiers)]):
            return
        for found in declared.declarators:
            start = found.span[1]
            if (
                not found.initialized
                or tokens.at(start + 1) == "["
                or any(start < index < found.stop for index in spared)
            ):
                continue
            if tokens.text[start] == "=":
                self.expression((start + 1, found.stop), condition)
            else:
                self.items(start, condition)
