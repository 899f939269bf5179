"""Rewrite one function so that all work-items go through its barriers together.

A work-item that would leave clears a flag instead. Branches and loops with a barrier are entered by the whole group if
any work-item wants to, and the statements between barriers run only where all the flags hold.
include/sycl/barriers.h has the helpers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlate.rewrite.edits import Edit, Part
from xlate.syntax.annotated import QUALIFIERS
from xlate.syntax.launches import callee_start
from xlate.syntax.statements import LOOPS, Statement, header_parts
from xlate.syntax.tokens import Span
from xlate.translate.sycl import expressions
from xlate.translate.sycl.barrier_sites import BarrierSites
from xlate.translate.sycl.guards import Guards
from xlate.translate.sycl.model import DeviceCode
from xlate.translate.sycl.scopes import declared_in
from xlate.translate.sycl.uniformity import VOTES, Body, exits

ACTIVE = "is_active"
_NOT_RESULT = QUALIFIERS | set("__host__ __forceinline__ __noinline__ __inline__ inline static extern const".split())
_DECLARES_NO_VARIABLE = ("typedef", "using", "static_assert", "struct", "union", "enum", ";")


class NotUniformError(Exception):
    def __init__(self, index: int, why: str) -> None:
        super().__init__(why)
        self.index, self.why = index, why


@dataclass(frozen=True)
class _Flags:
    """The flags in force at a place. Each of the named ones is what the statement of that name clears."""

    all: tuple[str, ...] = ()
    return_: str = ""
    break_: str = ""
    continue_: str = ""

    def __str__(self) -> str:
        return " && ".join(self.all)

    def plus(self, flag: str, **roles: str) -> "_Flags":
        return replace(self, all=(*self.all, flag), **roles)


class Predication:
    def __init__(self, code: DeviceCode, sites: BarrierSites, body: Body) -> None:
        self.flagged_calls: set[str] = set()
        """The functions that are now passed a flag."""
        self._code, self._sites, self._body, self._tokens = code, sites, body, body.tokens
        self._file, self._guards = body.routine.file, Guards(code, body)
        self._result = ""
        """The variable that keeps the value of an early return."""

    @property
    def edits(self) -> list[Edit]:
        return self._guards.edits

    def _barriers(self, statement: Statement) -> list[int]:
        plain = statement.kind == "directive" or self._sites.is_lambda(self._body, statement)
        return [] if plain else self._sites.find(self._body, statement.span)

    def run(self, flagged: bool, early_returns: Sequence[Statement]) -> None:
        """A `flagged` function gets its flag from the caller."""
        statements = self._body.block.children
        stop = max((place + 1 for place, found in enumerate(statements) if self._barriers(found)), default=0)
        if not (flagged or early_returns) or not stop:
            self._sequence(statements, _Flags())
            return
        start = 0 if flagged else next(n for n, found in enumerate(statements) if found.last >= early_returns[0].last)
        start, stop = self._outside_conditionals(statements, start, stop)
        if flagged and ACTIVE in self._body.routine.words:
            raise NotUniformError(self._barriers(statements[stop - 1])[0], f"its function has its own `{ACTIVE}`")
        flag = ACTIVE if flagged else self._guards.fresh(ACTIVE)
        self._sequence(statements[:start], _Flags())
        if not flagged:
            self._guards.line_before(statements[start], f"bool {flag} = true;")
        result = self._result_type()
        returns = [
            found for part in statements[start:stop] for found in exits(self._body, part) if not self._barriers(found)
        ]
        if result != "void" and returns:
            self._result = self._guards.fresh("result")
            self._guards.line_before(statements[start], f"{result} {self._result}{{}};")
        flags = _Flags((flag,), return_=flag)
        if not flagged and not self._barriers(statements[start]) and statements[start].kind != "directive":
            self._run([statements[start]], flags, guarded=False)
            start += 1
        self._sequence(statements[start:stop], flags)
        if stop < len(statements):
            value = "" if result == "void" else f" {self._result or '{}'}"
            self._guards.line_before(statements[stop], f"if (!{flag}) return{value};")
        elif self._result:
            self._guards.after(
                statements[-1].last, f"{self._file.new_line(statements[-1].first)}return {self._result};"
            )

    def _outside_conditionals(self, statements: Sequence[Statement], start: int, stop: int) -> Span:
        """Widen a range of statements until neither end is inside an `#if`."""
        depths = [0]
        for found in statements:
            words = [d.name for d in self._tokens.directives if found.start <= d.first <= found.last]
            depths.append(depths[-1] + sum(word.startswith("if") - (word == "endif") for word in words))
        while start > 0 and depths[start] > 0:
            start -= 1
        while stop < len(statements) and depths[stop] > 0:
            stop += 1
        return start, stop

    def _result_type(self) -> str:
        function, tokens = self._body.routine.function, self._tokens
        stop = callee_start(tokens, function.name_index + 1)
        words = [
            word
            for word in tokens.text[function.first : stop]
            if word not in _NOT_RESULT and word not in self._code.aliases
        ]
        if function.is_kernel or not words or ("void" in words and "*" not in words):
            return "void"
        if "auto" in words or "&" in words:
            raise NotUniformError(self._barriers(self._body.block)[0], "its function returns `auto` or a reference")
        rules = self._file.unit.rules
        return " ".join((rule.replacement(word) or word) if (rule := rules.plain(word)) else word for word in words)

    def _sequence(self, statements: Sequence[Statement], flags: _Flags) -> None:
        run: list[Statement] = []
        for statement in statements:
            first = self._tokens.text[statement.first]
            declared = declared_in(self._tokens, statement.span) if statement.kind == "simple" else None
            stays_out = declared or statement.kind in ("directive", "label") or first in _DECLARES_NO_VARIABLE
            if not (self._barriers(statement) or stays_out):
                run.append(statement)
                if not any(exits(self._body, statement)):
                    continue
            self._run(run, flags)
            run = []
            if self._barriers(statement):
                self._synchronizing(statement, flags)
            elif declared and flags.all:
                self._guards.declaration(declared, str(flags))
        self._run(run, flags)

    def _run(self, run: Sequence[Statement], flags: _Flags, guarded: bool = True) -> None:
        """Statements without a barrier. Only the last can jump out."""
        if not (run and flags.all):
            return
        tokens, guards = self._tokens, self._guards
        words = tokens.text[run[0].first : run[-1].last + 1]
        if "goto" in words or any(self._sites.find(self._body, found.span) for found in run):
            raise NotUniformError(
                self._barriers(self._body.block)[0], "its function has a `goto`, or a barrier in a lambda"
            )
        leaving = [found for found in exits(self._body, run[-1]) if getattr(flags, tokens.text[found.first] + "_")]
        last = list(self._last_statements(run[-1]))
        label = guards.fresh("resume") if any(found not in last for found in leaving) else ""
        if guarded and len(run) == 1 and self._is_plain_if(run[0]):
            guards.before(run[0].head[0], f"{flags} && (")
            guards.before(run[0].head[1], ")")
            guarded = False
        if guarded:
            guards.statements(run, str(flags))
        for found in leaving:
            self._leave(found, flags, "" if found in last else f" goto {label};")
        if guarded:
            guards.close(run)
        if label:
            end = max(guards.edits[-1].end, tokens.end(run[-1].last))
            guards.edits.append(Edit(end, end, (f"{self._file.new_line(run[0].first)}{label}:;",), "barrier"))

    def _is_plain_if(self, statement: Statement) -> bool:
        words = self._tokens.text[statement.first : statement.head[1]]
        return (
            statement.kind == "if" and len(statement.children) == 1 and {"=", ";", "constexpr", "#"}.isdisjoint(words)
        )

    def _last_statements(self, statement: Statement) -> list[Statement]:
        """Those after which nothing more of `statement` runs."""
        inner = statement.children if statement.kind == "if" else statement.children[-1:] * (statement.kind == "block")
        return [statement, *(found for child in inner for found in self._last_statements(child))]

    def _leave(self, statement: Statement, flags: _Flags, then: str) -> None:
        word = self._tokens.text[statement.first]
        jump, parts = word, list[Part]()
        if statement.last > statement.first + 1:
            parts = [
                f"{self._result} = " * bool(self._result),
                self._tokens.extent((statement.first + 1, statement.last)),
                "; ",
            ]
            jump = f"return {self._result}".rstrip()
        braces = bool(parts or then)
        self._guards.replace(
            statement.span,
            "{ " * braces,
            *parts,
            f"XLATE_LEAVE({jump}, {getattr(flags, word + '_')});{then}",
            " }" * braces,
        )

    def _synchronizing(self, statement: Statement, flags: _Flags) -> None:
        """A statement with a barrier in it."""
        fixed = self._tokens.at(statement.first + 1) == "constexpr"
        if statement.kind == "simple":
            self._call(statement, flags)
        elif statement.kind == "block":
            self._sequence(statement.children, flags)
        elif fixed or not (flags.all or self._body.splits(statement)):
            for child in statement.children:
                self._child(child, flags)
        elif statement.kind == "if":
            self._branch(statement, flags)
        elif statement.kind in LOOPS:
            self._loop(statement, flags)
        else:
            raise NotUniformError(self._barriers(statement)[0], "it is in a `switch` or in a loop that a macro makes")

    def _child(self, child: Statement, flags: _Flags, opening: str = "") -> None:
        """The body of a branch or loop, which starts with the line `opening`."""
        guards, count = self._guards, len(self.edits)
        statements = child.children if child.kind == "block" else (child,)
        if opening:
            guards.line_before(statements[0], opening)
        self._sequence(statements, flags)
        if child.kind != "block" and len(self.edits) > count:
            offset = self._tokens.end(child.start - 1)
            guards.edits.insert(count, Edit(offset, offset, (" {",), "barrier"))
            end = max(edit.end for edit in (*self.edits[count:], Edit(0, self._tokens.end(child.last), (), "")))
            guards.edits.append(Edit(end, end, (self._file.new_line(child.start - 1) + "}",), "barrier"))

    def _condition(self, span: Span, flags: _Flags) -> tuple[str, str]:
        """What goes before and after a condition, to make it false where a flag is."""
        barriers = self._sites.find(self._body, span)
        words = self._tokens.text[slice(*span)]
        if ";" in words or ("=" in words and declared_in(self._tokens, span)):
            raise NotUniformError(
                self._barriers(self._body.block)[0], "a condition on the way to it declares a variable"
            )
        if not flags.all:
            return "", ""
        if not barriers:
            return f"{flags} && (", ")"
        if len(barriers) > 1 or not self._is_rest_harmless(span, self._pass_flags(barriers[0], flags)):
            raise NotUniformError(barriers[0], "it is part of a larger condition")
        return "(", f") && {flags}"

    def _branch(self, statement: Statement, flags: _Flags) -> None:
        guards, (first, closer) = self._guards, statement.head
        flag, new_line = guards.fresh("in_branch"), self._file.new_line(statement.first)
        before, after = self._condition(statement.head, flags)
        guards.replace((statement.first, first), f"const bool {flag} = {before}")
        branches = list(zip(statement.children, (flags.plus(flag), flags.plus(f"!{flag}")), strict=False))
        heads = [f"if (xlate::group_enters({on}))" if self._barriers(child) else f"if ({on})" for child, on in branches]
        simple = [not self._barriers(child) and self._leaves_last(child) for child, _ in branches]
        moved: list[Part] = []
        for child in statement.children[1:]:
            if simple[1]:
                # In CUDA a barrier waits until the threads of the other branch are through it, so that goes first.
                tokens = self._tokens
                moved = [heads[1], (tokens.end(child.start - 1), tokens.end(child.last)), new_line]
                guards.edits.append(Edit(tokens.end(child.start - 2), tokens.end(child.last), (), "barrier"))
            else:
                guards.replace((child.start - 1, child.start), heads[1])
        guards.replace((closer, closer + 1), f"{after};{new_line}", *moved, heads[0])
        for (child, inner), is_simple in zip(branches, simple, strict=True):
            if is_simple:
                self._run([child], inner, guarded=False)
            else:
                self._child(child, inner)

    def _leaves_last(self, statement: Statement) -> bool:
        return all(found in self._last_statements(statement) for found in exits(self._body, statement))

    def _loop(self, statement: Statement, flags: _Flags) -> None:
        guards, tokens, parts = self._guards, self._tokens, header_parts(self._tokens, statement)
        if statement.kind == "for" and len(parts) != 3:
            raise NotUniformError(self._barriers(statement)[0], "it is in a loop over a range")
        flag, (first, stop) = guards.fresh("in_loop"), self._body.condition(statement)
        inner = flags.plus(flag, break_=flag, continue_="")
        guards.line_before(statement, f"bool {flag} = true;")
        if statement.kind == "for" and flags.all:
            declared = declared_in(tokens, parts[0])
            if declared and not self._sites.find(self._body, parts[0]):
                guards.declaration(declared, str(flags))
            else:
                self._effects(parts[0], flags)
        if first < stop:
            before, after = self._condition((first, stop), inner)
            guards.edits.insert(
                0,
                Edit(tokens.start[first], tokens.start[first], (f"xlate::group_enters({flag} = {before}",), "barrier"),
            )
            guards.after(stop - 1, f"{after})")
        else:
            guards.before(stop, f"xlate::group_enters({inner})")
        if statement.kind == "for" and not self._steps_own_variables(statement, parts[2]):
            self._effects(parts[2], inner)
        child, opening = statement.children[0], ""
        if any(tokens.text[found.first] == "continue" for found in exits(self._body, child)):
            skipped = guards.fresh("in_pass")
            inner, opening = inner.plus(skipped, continue_=skipped), f"bool {skipped} = true;"
        self._child(child, inner, opening)

    def _effects(self, span: Span, flags: _Flags) -> None:
        """The first or last part of a `for`, where a barrier may be one of several expressions."""
        for item in self._tokens.split(span[0] - 1, span[1], templates=True):
            barriers = self._sites.find(self._body, item)
            if not barriers:
                self._guards.effect(item, str(flags))
            elif self._tokens.text[slice(*item)] != ["__syncthreads", "(", ")"]:
                raise NotUniformError(barriers[0], "it is in a call in the header of a loop")

    def _steps_own_variables(self, loop: Statement, span: Span) -> bool:
        """Whether a loop's last part is arithmetic on variables that end with the loop."""
        tokens, changes = self._tokens, {*expressions.ASSIGNMENTS, *expressions.STEPS}
        places = (expressions.written_place(tokens, index) for index in range(*span) if tokens.text[index] in changes)
        own = all(place and not place[1] and self._body.bound.get(place[0], 0) > loop.first for place in places)
        return own and expressions.is_harmless(
            self._code, ["+" if word in changes else word for word in tokens.text[slice(*span)]]
        )

    def _call(self, statement: Statement, flags: _Flags) -> None:
        if not flags.all:
            return
        tokens, guards, barriers = self._tokens, self._guards, self._barriers(statement)
        whole = statement.first, statement.last + (tokens.text[statement.last] != ";")
        if tokens.text[barriers[0]] in self._sites.macros and not self._sites.is_bare(tokens.text[barriers[0]]):
            raise NotUniformError(barriers[0], "it is in a macro with other statements")
        if len(barriers) > 1:
            raise NotUniformError(barriers[1], "it shares its statement with another")
        name = tokens.text[barriers[0]]
        if name not in VOTES and name not in self._sites.functions:
            return
        call = self._pass_flags(barriers[0], flags)
        declared = declared_in(tokens, statement.span)
        value = (
            next(((d.span[1] + 1, d.stop) for d in declared.declarators if d.span[1] < call[0] < d.stop), whole)
            if declared
            else whole
        )
        if declared:
            guards.declaration(declared, str(flags), barriers)
        if tokens.text[statement.first] == "return":
            last = [found for found in self._body.block.children if found.kind != "directive"][-1]
            if statement is not last or self._result or not self._is_rest_harmless((whole[0] + 1, whole[1]), call):
                raise NotUniformError(barriers[0], "it is in a `return` that is not plain")
        elif not self._is_rest_harmless(value, call):
            if declared or not {"&&", "||", "?"}.isdisjoint(tokens.text[statement.first : call[0]]):
                raise NotUniformError(barriers[0], "it is part of a larger expression")
            kept = guards.fresh("value")
            target: list[Part] = [tokens.extent((statement.first, call[0])), " "] * (call[0] > statement.first)
            lead = f";{self._file.new_line(statement.first)}if ({flags}) "
            guards.replace((statement.first, call[1]), f"auto {kept} = ", tokens.extent(call), lead, *target, kept)

    def _is_rest_harmless(self, span: Span, call: Span) -> bool:
        texts = self._tokens.text
        return expressions.is_harmless(self._code, [*texts[span[0] : call[0]], "0", *texts[call[1] : span[1]]])

    def _pass_flags(self, name: int, flags: _Flags) -> Span:
        """Guard a call's arguments and add the flags as its last. Returns its tokens."""
        tokens, text = self._tokens, self._tokens.text[name]
        _, arguments, closer = next(expressions.calls(tokens, (name, len(tokens))))
        routines = self._code.named.get(text, [])
        open_to_flag = all(
            r.file.owned
            and len(r.function.parameters) == len(arguments)
            and "..." not in r.tokens.text[r.function.name_index : r.function.parameters_end]
            for r in routines
        )
        if text not in VOTES and (text not in self._sites.functions or not open_to_flag):
            raise NotUniformError(name, "the function that has it cannot be told which threads take part")
        self.flagged_calls.update([text] * (text not in VOTES))
        for span in arguments:
            self._guards.expression(span, str(flags))
        self._guards.before(closer, f"{', ' * bool(arguments)}{flags}")
        return callee_start(tokens, name + 1), closer + 1
