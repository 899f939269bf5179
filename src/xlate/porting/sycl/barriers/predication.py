"""Rewrite one function so that all work-items go through its barriers together.

A work-item that would leave clears a flag instead. Branches and loops with a barrier are entered by the whole group if
any work-item wants to, and the statements between barriers run only where all the flags hold.
support/sycl/barriers.h has the helpers.
"""

from collections.abc import Sequence

from xlate.cpp.edits import Part
from xlate.cpp.syntax.annotated import QUALIFIERS
from xlate.cpp.syntax.launches import callee_start
from xlate.cpp.syntax.old_statements import LOOPS, Statement, conditional_depth, header_parts
from xlate.cpp.tokens import Span
from xlate.porting.sycl import expressions
from xlate.porting.sycl.barriers.calls import BarrierCalls
from xlate.porting.sycl.barriers.guards import Flags, Guards, NotUniformError
from xlate.porting.sycl.barriers.sites import BarrierSites
from xlate.porting.sycl.barriers.uniformity import Body, exits
from xlate.porting.sycl.model import DeviceCode
from xlate.porting.sycl.scopes import declared_in

ACTIVE = "is_active"
_NOT_RESULT = QUALIFIERS | set("__host__ __forceinline__ __noinline__ __inline__ inline static extern".split())
_DECLARES_NO_VARIABLE = ("typedef", "using", "static_assert", "struct", "union", "enum", ";")


class Predication:
    """`run` raises NotUniformError, and then the edits so far are worthless."""

    def __init__(self, code: DeviceCode, sites: BarrierSites, body: Body) -> None:
        self._code, self._sites, self._body, self._tokens = code, sites, body, body.tokens
        self._file = body.routine.file
        self.guards = Guards(code, body)
        self.calls = BarrierCalls(code, sites, body, self.guards)
        self._result = ""
        """The variable that keeps the value of an early return."""

    def _waits(self, statement: Statement) -> bool:
        plain = statement.kind == "directive" or self._sites.is_lambda(self._body, statement)
        return not plain and bool(self._sites.find(self._body, statement.span))

    def run(self, flagged: bool, early_returns: Sequence[Statement]) -> None:
        """A `flagged` function gets its flag from the caller."""
        statements, guards = self._body.block.children, self.guards
        stop = max((place + 1 for place, found in enumerate(statements) if self._waits(found)), default=0)
        if not (flagged or early_returns) or not stop:
            self._sequence(statements, Flags())
            return
        if flagged and ACTIVE in self._body.routine.words:
            raise NotUniformError(f"its function has its own `{ACTIVE}`")
        start = 0 if flagged else next(n for n, found in enumerate(statements) if found.last >= early_returns[0].last)
        start, stop = self._outside_conditionals(start, stop)
        flag, result = ACTIVE if flagged else guards.fresh(ACTIVE), self._result_type()
        self._sequence(statements[:start], Flags())
        if not flagged:
            guards.line_before(statements[start], f"bool {flag} = true;")
        returns = (found for part in statements[start:stop] for found in exits(self._body, part))
        if result and not all(map(self._waits, returns)):
            self._result = guards.fresh("result")
            guards.line_before(statements[start], f"{result} {self._result}{{}};")
        flags = Flags((flag,), return_=flag)
        if not flagged and not self._waits(statements[start]) and statements[start].kind != "directive":
            self._plain([statements[start]], flags, guarded=False)
            start += 1
        self._sequence(statements[start:stop], flags)
        if stop < len(statements):
            value = f" {self._result or '{}'}" if result else ""
            guards.line_before(statements[stop], f"if (!{flag}) return{value};")
        elif self._result:
            guards.line_after(statements[-1], f"return {self._result};")

    def _outside_conditionals(self, start: int, stop: int) -> Span:
        """Widen a range of the function's statements until neither end is inside an `#if`."""
        block = self._body.block
        bounds = [*(found.start for found in block.children), block.last]
        depths = [conditional_depth(self._tokens, (block.first, bound)) for bound in bounds]
        while start > 0 and depths[start]:
            start -= 1
        while stop < len(block.children) and depths[stop]:
            stop += 1
        return start, stop

    def _result_type(self) -> str:
        """Empty for void."""
        function, tokens, rules = self._body.routine.function, self._tokens, self._file.unit.rules
        written = tokens.text[function.first : callee_start(tokens, function.name_index + 1)]
        words = [word for word in written if word not in _NOT_RESULT and word not in self._code.aliases]
        if function.is_kernel or ("void" in words and "*" not in words):
            return ""
        if "auto" in words or "&" in words:
            raise NotUniformError("its function returns `auto` or a reference")
        words = words if "*" in words else [word for word in words if word != "const"]
        return " ".join((rule.replacement(word) or word) if (rule := rules.plain(word)) else word for word in words)

    def _sequence(self, statements: Sequence[Statement], flags: Flags) -> None:
        run: list[Statement] = []
        for statement in statements:
            first = self._tokens.text[statement.first]
            declared = declared_in(self._tokens, statement.span) if statement.kind == "simple" else None
            stays_out = declared or statement.kind in ("directive", "label") or first in _DECLARES_NO_VARIABLE
            if not (self._waits(statement) or stays_out):
                run.append(statement)
                if not any(exits(self._body, statement)):
                    continue
            self._plain(run, flags)
            run = []
            if self._waits(statement):
                self._waiting(statement, flags)
            elif declared and flags.all:
                self.guards.declaration(declared, str(flags))
        self._plain(run, flags)

    def _plain(self, run: Sequence[Statement], flags: Flags, guarded: bool = True) -> None:
        """Statements without a barrier. Only the last can jump out."""
        if not (run and flags.all):
            return
        tokens, guards = self._tokens, self.guards
        self._require_whole((run[0].start, run[-1].last))
        if "goto" in tokens.text[run[0].first : run[-1].last]:
            raise NotUniformError("its function has a `goto`")
        leaving = [found for found in exits(self._body, run[-1]) if flags.cleared_by(tokens.text[found.first])]
        last = _last_statements(run[-1])
        label = guards.fresh("resume") if any(found not in last for found in leaving) else ""
        needs_brace = guarded and guards.open(run, str(flags))
        for found in leaving:
            self._leave(found, flags, "" if found in last else f" goto {label};")
        for line in ["}"] * needs_brace + [f"{label}:;"] * bool(label):
            guards.line_after(run[-1], line)

    def _require_whole(self, span: Span) -> None:
        if conditional_depth(self._tokens, span) != 0:
            raise NotUniformError("an `#if` cuts through a statement on the way to it")

    def _leave(self, statement: Statement, flags: Flags, then: str) -> None:
        word, value = self._tokens.text[statement.first], (statement.first + 1, statement.last)
        jump = f"return {self._result}" if word == "return" and self._result else word
        parts: list[Part] = [f"XLATE_LEAVE({jump}, {flags.cleared_by(word)});{then}"]
        if value[0] < value[1]:
            parts[:0] = [f"{self._result} = " if self._result else "", self._tokens.extent(value), "; "]
        self.guards.replace(statement.span, *(["{ ", *parts, " }"] if then or len(parts) > 1 else parts))

    def _waiting(self, statement: Statement, flags: Flags) -> None:
        """A statement with a barrier in it."""
        fixed = self._tokens.at(statement.first + 1) == "constexpr"
        if statement.kind == "block":
            self._sequence(statement.children, flags)
        elif statement.kind == "simple":
            if flags.all:
                ends = statement.last + 1 == self._body.block.last
                self.calls.statement(statement, flags, may_return=ends and not self._result)
        elif fixed or not (flags.all or self._body.splits(statement)):
            for child in statement.children:
                self._child(child, flags)
        elif statement.kind == "if" or statement.kind in LOOPS:
            self._require_whole(statement.span)
            (self._branch if statement.kind == "if" else self._loop)(statement, flags)
        else:
            raise NotUniformError("it is in a `switch` or in a loop that a macro makes")

    def _child(self, child: Statement, flags: Flags, opening: str = "") -> None:
        """The body of a branch or loop, which starts with the line `opening`."""
        count, statements = len(self.guards.edits), child.children if child.kind == "block" else (child,)
        if opening:
            self.guards.line_before(statements[0], opening)
        self._sequence(statements, flags)
        if child.kind != "block" and len(self.guards.edits) > count:
            self.guards.enclose(child, count)

    def _branch(self, statement: Statement, flags: Flags) -> None:
        guards, tokens, (first, closer) = self.guards, self._tokens, statement.head
        flag, new_line = guards.fresh("in_branch"), self._file.new_line(statement.first)
        before, after = self.calls.condition(statement.head, flags)
        guards.replace((statement.first, first), f"const bool {flag} = {before}")
        branches = list(zip(statement.children, (flags.plus(flag), flags.plus(f"!{flag}")), strict=False))
        heads = [f"if (xlate::group_enters({on}))" if self._waits(child) else f"if ({on})" for child, on in branches]
        moved: list[Part] = []
        for other in statement.children[1:]:
            if self._is_simple(other):
                # In CUDA a barrier waits until the threads of the other branch are through it, so that goes first.
                moved = [heads[1], (tokens.end(other.start - 1), tokens.end(other.last)), new_line]
                guards.remove(other.start - 1, other.last)
            else:
                guards.replace((other.start - 1, other.start), heads[1])
        guards.replace((closer, closer + 1), f"{after};{new_line}", *moved, heads[0])
        for child, inner in branches:
            if self._is_simple(child):
                self._plain([child], inner, guarded=False)
            else:
                self._child(child, inner)

    def _is_simple(self, branch: Statement) -> bool:
        """Whether it needs no flags inside: it has no barrier, and jumps out only at its end."""
        return not self._waits(branch) and all(found in _last_statements(branch) for found in exits(self._body, branch))

    def _loop(self, statement: Statement, flags: Flags) -> None:
        guards, tokens, parts = self.guards, self._tokens, header_parts(self._tokens, statement)
        if statement.kind == "for" and len(parts) != 3:
            raise NotUniformError("it is in a loop over a range")
        flag, (first, stop) = guards.fresh("in_loop"), self._body.condition(statement)
        inner = flags.plus(flag, break_=flag, continue_="")
        guards.line_before(statement, f"bool {flag} = true;")
        if statement.kind == "for" and flags.all:
            declared = declared_in(tokens, parts[0])
            if declared and not self._sites.find(self._body, parts[0]):
                guards.declaration(declared, str(flags))
            else:
                self.calls.effects(parts[0], flags)
        if first < stop:
            before, after = self.calls.condition((first, stop), inner)
            guards.before(first, f"xlate::group_enters({flag} = {before}")
            guards.after(stop - 1, f"{after})")
        else:
            guards.before(stop, f"xlate::group_enters({inner})")
        if statement.kind == "for" and not self._steps_own_variables(statement, parts[2]):
            self.calls.effects(parts[2], inner)
        child, opening = statement.children[0], ""
        if any(exits(self._body, child, ("continue",))):
            skipped = guards.fresh("in_pass")
            inner, opening = inner.plus(skipped, continue_=skipped), f"bool {skipped} = true;"
        self._child(child, inner, opening)

    def _steps_own_variables(self, loop: Statement, span: Span) -> bool:
        """Whether a loop's last part is arithmetic on variables that end with the loop."""
        tokens, changes = self._tokens, expressions.CHANGES
        places = (expressions.written_place(tokens, index) for index in range(*span) if tokens.text[index] in changes)
        own = all(place and not place[1] and self._body.bound.get(place[0], 0) > loop.first for place in places)
        arithmetic = ["+" if word in changes else word for word in tokens.text[slice(*span)]]
        return own and expressions.is_harmless(self._code, arithmetic)


def _last_statements(statement: Statement) -> list[Statement]:
    """Those after which nothing more of `statement` runs."""
    inner = statement.children if statement.kind == "if" else statement.children[-1:] * (statement.kind == "block")
    return [statement, *(found for child in inner for found in _last_statements(child))]
