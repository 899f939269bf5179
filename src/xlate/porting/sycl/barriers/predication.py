"""Rewrite one routine so that all work-items go through its barriers together.

A work-item that would leave clears a flag instead. Branches and loops with a barrier are entered by the whole group if
any work-item wants to, and the statements between barriers run only where all the flags hold.
support/sycl/barriers.h has the helpers.
"""

from collections.abc import Sequence

from xlate.cpp.edits import Edit, Part
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Function
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import LOOPS, Statement, conditional_depth, header_parts
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.analysis import Analysis
from xlate.porting.sycl.barriers.calls import Expressions
from xlate.porting.sycl.barriers.code import JUMPS, Code, Jump
from xlate.porting.sycl.barriers.guards import Flags, Guards, NotUniformError
from xlate.porting.sycl.barriers.passing import ACTIVE, FROM_MEMORY, GOES_ON, RULE, jump_parameter
from xlate.porting.sycl.barriers.results import has_blank, is_deduced, result_type
from xlate.porting.sycl.barriers.sites import ASM, has_outputs

_NO_RESULT = "its function returns `auto` or a reference"


class Predication:
    """`run` raises NotUniformError, and then the edits so far are worthless."""

    def __init__(self, analysis: Analysis, code: Code) -> None:
        self._analysis, self._code, self._tokens = analysis, code, code.tokens
        self._sites = analysis.sites
        self.guards = Guards(code)
        self.expressions = Expressions(analysis, code, self.guards)
        self._result = ""
        """The variable that keeps the value of an early return."""
        self._final: Statement | None = None
        """The `return` that ends the function, if all work-items are to take it."""

    def _waits(self, statement: Statement) -> bool:
        return statement.kind != "directive" and bool(self._sites.find(self._code, statement.span))

    def run(self, is_entered: bool) -> None:
        """A routine `is_entered` if work-items call it with their flag cleared."""
        routine, passing = self._code.routine, self._analysis.passing
        if not isinstance(routine, Function):
            self._macro(is_entered)
        elif is_entered and not passing.takes_parameter(routine):
            self._members(Flags((FROM_MEMORY,)))
            self._function(FROM_MEMORY)
        else:
            self._function(ACTIVE if is_entered else "")

    def _members(self, flags: Flags) -> None:
        """What a constructor or a destructor does outside its body."""
        code, expressions = self._code, self.expressions
        expressions.enter_implicit(code.calls_of(None))
        for node in code.body.member_initializers():
            expressions.enter_implicit(code.calls_of(node))
            expressions.values(node.children[1:], flags)
        expressions.take_need()

    def _early_returns(self) -> list[Jump]:
        """The returns that only some threads take, with a barrier still to come."""
        code = self._code
        if code.routine not in self._analysis.branching:
            return []
        last = max(site.end for site in self._sites.of(code))
        waiting = [each for each in code.block.walk() if each.kind != "block" and self._waits(each)]
        # The other branch of an `if` with a barrier goes first.
        before = [
            each if code.is_loop(each) else each.children[-1]
            for each in waiting
            if code.is_loop(each) or each.children[1:]
        ]
        return [
            jump
            for jump in code.jumps(code.block, ("return",))
            if self._analysis.uniformity.is_uneven(jump)
            if jump.statement.last < last
            or (jump.macro and self._waits(jump.statement))
            or any(each.first <= jump.statement.first <= each.last for each in before)
        ]

    def _function(self, given: str) -> None:
        """`given` is the flag with which work-items enter, if they have one."""
        code, statements, guards = self._code, self._code.block.children, self.guards
        early = self._early_returns()
        if not (given or early) or not statements:
            self._sequence(statements, Flags())
            return
        result = result_type(code, self._analysis.rules)
        start = 0 if given else next(n for n, each in enumerate(statements) if each.last >= early[0].statement.last)
        stop = max((n + 1 for n, each in enumerate(statements) if self._waits(each)), default=0)
        outlives = any(site.end == code.block.last for site in self._sites.of(code))
        if outlives or result is None or (result and (is_deduced(code) or not has_blank(code))):
            stop = len(statements)
        start, stop = self._outside_conditionals(start, stop)
        if stop == 0:
            guards.line_before(statements[0], f"if (!{given}) return{' {}' if result else ''};")
            return
        returns = [jump for part in statements[start:stop] for jump in code.jumps(part, ("return",))]
        if [jump.statement for jump in returns if not jump.macro] == [statements[-1]] and len(returns) == 1:
            self._final = statements[-1]
        elif returns and (result is None or (result and not has_blank(code))):
            raise NotUniformError(_NO_RESULT)
        flag = ACTIVE if given == ACTIVE else guards.fresh(ACTIVE)
        self._sequence(statements[:start], Flags())
        opening, count = statements[start], len(guards.edits)
        if result and returns and not self._final:
            self._result = guards.fresh("result")
            guards.line_before(statements[start], f"{result} {self._result}{{}};")
        flags = Flags((flag,), return_=flag)
        if not given and not self._stands_alone(statements[start], flags):
            self._plain([statements[start]], flags, guarded=False)
            start += 1
        self._sequence(statements[start:stop], flags)
        if stop < len(statements):
            value = f" {self._result or '{}'}" if result else ""
            guards.line_before(statements[stop], f"if (!{flag}) return{value};")
        elif self._result:
            guards.line_after(statements[-1], f"return {self._result};")
        if given != ACTIVE and (guards.mention(flag) or self.expressions.macro_arguments):
            is_fixed = not returns or self._final
            line = f"{'const ' if is_fixed else ''}bool {flag} = {given or 'true'};"
            guards.line_before(opening, line, earlier=count)

    def _outside_conditionals(self, start: int, stop: int) -> Span:
        """Widen a range of the function's statements until neither end is inside an `#if`."""
        block = self._code.block
        bounds = [*(found.start for found in block.children), block.last]
        while start > 0 and conditional_depth(self._tokens, (block.first, bounds[start])):
            start -= 1
        while stop < len(block.children) and conditional_depth(self._tokens, (block.first, bounds[stop])):
            stop += 1
        return start, stop

    def _macro(self, is_entered: bool) -> None:
        code, guards = self._code, self.guards
        roles = {f"{word}_": jump_parameter(word) for word in JUMPS}
        flags = Flags((ACTIVE,), **roles) if is_entered else Flags()
        if code.open_head and is_entered:
            self._header(code.open_head, flags, flags, f"{GOES_ON}(")
        elif is_entered and (tree := self._as_value()):
            count = len(guards.edits)
            self.expressions.value(tree, flags)
            self._tell_within(tree, flags, count)
        else:
            for run in self._parts_of_macro():
                count = len(guards.edits)
                self._sequence(run, flags)
                if len(guards.edits) > count and len(run) == 1 and self._needs_braces(run[0]):
                    guards.make_one(run[0], count)

    def _parts_of_macro(self) -> list[Sequence[Statement]]:
        """Each branch or loop with a barrier apart, so that its flag can have a scope of its own."""
        parts: list[list[Statement]] = [[]]
        for statement in self._code.block.children:
            if statement.kind != "simple" and self._waits(statement):
                parts += [[statement], []]
            else:
                parts[-1].append(statement)
        return [part for part in parts if part]

    def _needs_braces(self, statement: Statement) -> bool:
        code = self._code
        if statement.kind == "block" or code.runs_once(statement) or self._code.declares(statement):
            return False
        return len(code.block.children) == 1 if statement.kind == "simple" else self._waits(statement)

    def _as_value(self) -> Expression | None:
        """The expression that a macro is, unless each of its uses is a whole statement."""
        code, program = self._code, self._code.program
        statements = code.block.children
        if len(statements) != 1 or statements[0].kind != "simple" or not self.guards.is_unfinished(statements[0]):
            return None
        trees = code.body.expressions(statements[0])
        if len(trees) != 1 or trees[0].span != statements[0].span:
            return None
        for macro in program.macros.definitions(code.routine.name):
            for use in program.macros.uses(macro):
                tokens = use.file.tokens
                if tokens.at(use.stop) != ";" or tokens.at(use.token - 1) not in (";", "{", "}", ")", "else"):
                    return trees[0]
        return None

    def _leaving(self, statement: Statement, flags: Flags) -> list[Jump]:
        """The jumps out of a statement that are to clear a flag."""
        return [jump for jump in self._code.jumps(statement) if flags.cleared_by(jump.word)]

    def _stands_alone(self, statement: Statement, flags: Flags) -> bool:
        """Whether it cannot go into an `if` together with its neighbours."""
        if self._waits(statement) or statement.kind in ("directive", "label") or statement is self._final:
            return True
        if self._code.word(statement) == ";":
            return True
        code = self._code
        if statement.kind == "simple":
            return code.declares(statement) or bool(code.macro_use(statement) and self._leaving(statement, flags))
        # A macro can have no label to go to, so its blocks are guarded statement by statement.
        is_block = statement.kind == "block" or code.runs_once(statement)
        return code.is_macro and is_block and bool(self._leaving(statement, flags))

    def _sequence(self, statements: Sequence[Statement], flags: Flags) -> None:
        run: list[Statement] = []
        is_told = False
        for statement in statements:
            is_alone, leaves = self._stands_alone(statement, flags), any(self._code.jumps(statement))
            if not is_alone:
                run.append(statement)
            if is_alone or leaves:
                self._plain(run, flags)
                run = []
            if is_alone:
                count = len(self.guards.edits)
                self._alone(statement, flags)
                if self.expressions.take_need() and not is_told:
                    self.guards.line_before(statement, f"XLATE_TAKE_PART({flags});", earlier=count)
                    is_told = True
            is_told &= not leaves and statement.kind != "directive"
        self._plain(run, flags)

    def _plain(self, run: Sequence[Statement], flags: Flags, guarded: bool = True) -> None:
        """Statements without a barrier. Only the last can jump out."""
        if not (run and flags.all):
            return
        code, guards = self._code, self.guards
        self._require_whole((run[0].start, run[-1].last))
        if any(code.word(each) == "goto" for statement in run for each in statement.walk()):
            raise NotUniformError("its function has a `goto`")
        if any(each.kind == "unknown" and code.word(each) != "#" for each in run):
            raise NotUniformError("the statements of its function could not be followed")
        leaving, last = self._leaving(run[-1], flags), code.last_statements(run[-1])
        label = guards.fresh("resume") if any(jump.statement not in last for jump in leaving) else ""
        if label and code.is_macro:
            raise NotUniformError("a macro on the way to it leaves from the middle of a loop or branch")
        needs_brace = guarded and guards.open(run, str(flags))
        for jump in {jump.statement: jump for jump in leaving}.values():
            self._leave(jump, flags, "" if jump.statement in last else f" goto {label};")
        if needs_brace:
            guards.close(run[-1])
        if label:
            guards.line_after(run[-1], f"{label}:;")

    def _require_whole(self, span: Span) -> None:
        if not self._code.is_macro and conditional_depth(self._tokens, span) != 0:
            raise NotUniformError("an `#if` cuts through a statement on the way to it")

    def _leave(self, jump: Jump, flags: Flags, then: str) -> None:
        statement, flag = jump.statement, flags.cleared_by(jump.word)
        if jump.macro:
            self._use_macro(jump.macro, flags)
            if then:
                self.guards.before(statement.first, "{ ")
                self.guards.after(statement.last, f" if (!({flags})){then} }}")
        elif flag == jump_parameter(jump.word):
            self.guards.replace((statement.first, statement.first + 1), flag)
        else:
            values = [self._tokens.extent(tree.span) for tree in self._code.body.expressions(statement)]
            self.guards.replace(statement.span, *self._leaving_parts(jump.word, flag, values, then))

    def _leaving_parts(self, word: str, flag: str, value: Sequence[Part], then: str = "") -> list[Part]:
        jump = f"return {self._result}" if word == "return" and self._result else word
        parts: list[Part] = [f"XLATE_LEAVE({jump}, {flag});{then}"]
        if value:
            parts[:0] = [f"{self._result} = " if self._result else "", *value, "; "]
        return ["{ ", *parts, " }"] if then or value else parts

    def _use_macro(self, use: Call, flags: Flags) -> None:
        """Give a macro the flags, and what is to stand for each of its jumps."""
        jumps: dict[str, str] = {}
        for word in {word for macro in use.callees.candidates for word in self._code.device.jumps_of(macro)}:
            flag, parameter = flags.cleared_by(word), jump_parameter(word)
            if flag == parameter or not flag:
                jumps[parameter] = flag or word
            elif word == "return" and self._result:
                jumps[parameter] = f"XLATE_LEAVE_WITH({self._result}, {flag})"
            else:
                jumps[parameter] = f"XLATE_LEAVE({word}, {flag})"
        self.expressions.use_macro(use, flags, jumps)

    def _alone(self, statement: Statement, flags: Flags) -> None:
        code = self._code
        if statement.kind in ("directive", "label"):
            return
        if statement.kind == "block":
            self._sequence(statement.children, flags)
        elif statement.kind == "simple":
            if flags.all and code.word(statement) != ";":
                self._simple(statement, flags)
        elif (
            code.is_constant_branch(statement)
            or code.runs_once(statement)
            or not (flags.all or self._splits(statement))
        ):
            for child in statement.children:
                self._child(child, flags)
        elif statement.kind == "if":
            self._branch(statement, flags)
        elif statement.kind in LOOPS or code.head_word(statement):
            self._loop(statement, flags)
        elif statement.kind == "unknown":
            raise NotUniformError("the statements of its function could not be followed")
        else:
            raise NotUniformError("it is in a `switch`, or after a macro that is more than the head of a loop")

    def _splits(self, statement: Statement) -> bool:
        return self._code.routine in self._analysis.branching and self._analysis.uniformity.splits(statement)

    def _simple(self, statement: Statement, flags: Flags) -> None:
        code, expressions, word = self._code, self.expressions, self._code.word(statement)
        trees, use, sites = (
            code.body.expressions(statement),
            code.macro_use(statement),
            self._sites.find(code, statement.span),
        )
        if statement in code.body.inner_blocks and sites:
            raise NotUniformError("it is in the argument of a macro", sites[0].token)
        if use and (self._leaving(statement, flags) or not (sites or expressions.is_harmless(trees[0]))):
            self._use_macro(use, flags)
        elif use and not sites:
            return
        elif word in ASM:
            if has_outputs(code, statement):
                raise NotUniformError("it is in an `asm` statement that does more", sites[0].token)
        elif word == "return":
            self._return(statement, flags)
        elif self._code.declares(statement) and not use:
            self._declaration(statement, flags)
        elif len(code.listed(trees[0])) > 1:
            expressions.effects(trees[0], flags)
        elif expressions.is_rest_harmless(trees[0]):
            expressions.value(trees[0], flags)
        else:
            ahead, rest = expressions.hoist(statement, trees[0], flags)
            self._replace_start(statement, trees[0], *ahead, f"if ({flags}) ", *rest)

    def _replace_start(self, statement: Statement, tree: Expression, *parts: Part) -> None:
        """With the token after the expression, so that no edit inside has the same extent."""
        stop = min(tree.span[1], statement.last) + 1
        gap = self._tokens.source[self._tokens.end(tree.span[1] - 1) : self._tokens.end(stop - 1)]
        self.guards.replace((statement.first, stop), *parts, gap)

    def _declaration(self, statement: Statement, flags: Flags) -> None:
        code, expressions = self._code, self.expressions
        variables = code.body.declared_by(statement)
        values = [value for variable in variables for value in code.initial_values(variable)]
        if all(map(expressions.can_stay, values)) or len(values) > 1:
            for variable in variables:
                expressions.declaration(variable, flags)
            return
        for variable in variables:
            expressions.enter_implicit(code.calls_of(variable))
        ahead, rest = expressions.hoist(statement, values[0], flags)
        start = self._tokens.start[statement.first], self._tokens.start[values[0].span[0]]
        self._replace_start(statement, values[0], *ahead, start, f"XLATE_IF({flags}, ", *rest, ")")

    def _return(self, statement: Statement, flags: Flags) -> None:
        expressions, trees = self.expressions, self._code.body.expressions(statement)
        if not trees:
            return
        is_void = result_type(self._code, self._analysis.rules) == ""
        if statement is self._final and is_void and not self._waits(statement):
            expressions.effects(trees[0], flags)
        elif statement is self._final and expressions.can_stay(trees[0]):
            expressions.value(trees[0], flags)
        elif statement is self._final:
            ahead, rest = expressions.hoist(statement, trees[0], flags)
            self._replace_start(
                statement, trees[0], *ahead, f"return XLATE_{'DO_' if is_void else ''}IF({flags}, ", *rest, ")"
            )
        elif self._code.is_macro or not flags.return_:
            raise NotUniformError(
                "it is in a `return` that only some threads take", self._sites.find(self._code, statement.span)[0].token
            )
        elif is_void:
            self.guards.replace((statement.first, statement.first + 1), "(void)")
            expressions.value(trees[0], flags)
            self.guards.line_after(statement, f"if ({flags}) XLATE_LEAVE(return, {flags.return_});")
        else:
            ahead, rest = expressions.hoist(statement, trees[0], flags)
            leaving = self._leaving_parts("return", flags.return_, rest)
            self.guards.replace(statement.span, *ahead, f"if ({flags}) ", *leaving)

    def _child(self, child: Statement, flags: Flags, opening: str = "") -> None:
        """The body of a branch or loop, which starts with the line `opening`."""
        count, statements = len(self.guards.edits), child.children if child.kind == "block" else (child,)
        if opening:
            self.guards.line_before(statements[0], opening)
        self._sequence(statements, flags)
        if child.kind != "block" and len(self.guards.edits) > count:
            self.guards.enclose(child, count)

    def _tell_within(self, node: Expression, flags: Flags, earlier: int) -> None:
        """If an expression's calls expect the flags in local memory, let them be there while it is evaluated."""
        if self.expressions.take_need():
            self.guards.before(node.span[0], f"(xlate::taking_part({flags}), ", earlier)
            self.guards.after(node.span[1] - 1, ")")

    def _condition(self, statement: Statement, flags: Flags, opening: str, closing: str) -> None:
        """Make a condition false where a flag is, and put it between two texts."""
        code, guards, span = self._code, self.guards, self._code.condition(statement)
        if code.body.declaration_at(span[0]) or ";" in self._tokens.text[slice(*span)]:
            raise NotUniformError("a condition on the way to it declares a variable")
        tree = code.body.expression(span)
        if flags.all and self._sites.find(code, span):
            guards.before(span[0], f"{opening}(")
            count = len(guards.edits)
            self.expressions.value(tree, flags)
            self._tell_within(tree, flags, count)
            guards.after(span[1] - 1, f") && {flags}{closing}")
        else:
            guards.before(span[0], f"{opening}{flags} && (" if flags.all else opening)
            guards.after(span[1] - 1, f"){closing}" if flags.all else closing)

    def _branch(self, statement: Statement, flags: Flags) -> None:
        guards, tokens, (first, closer) = self.guards, self._tokens, statement.head
        self._require_whole(statement.span)
        flag, new_line = guards.fresh("in_branch"), guards.new_line(statement.first)
        guards.replace((statement.first, first), f"const bool {flag} = ")
        self._condition(statement, flags, "", "")
        branches = list(zip(statement.children, (flags.plus(flag), flags.plus(f"!{flag}")), strict=False))
        heads = [f"if (xlate::group_enters({on}))" if self._waits(child) else f"if ({on})" for child, on in branches]
        moved: list[Part] = []
        for other in statement.children[1:]:
            if self._is_simple(other):
                # In CUDA a barrier waits until the threads of the other branch are through it, so that goes first.
                ending = ";" if guards.is_unfinished(other) else ""
                moved = [heads[1], (tokens.end(other.start - 1), tokens.end(other.last)), ending, new_line]
                guards.remove(other.start - 1, other.last)
            else:
                is_new_line = "\n" in tokens.source_of((other.start - 2, other.start))
                start = tokens.start[other.start - 1] if is_new_line else tokens.end(other.start - 2)
                guards.edits.append(
                    Edit(start, tokens.end(other.start - 1), ("" if is_new_line else new_line, heads[1]), RULE)
                )
        guards.replace((closer, closer + 1), f";{new_line}", *moved, heads[0])
        for child, inner in branches:
            if self._is_simple(child):
                self._plain([child], inner, guarded=False)
            else:
                self._child(child, inner)

    def _is_simple(self, branch: Statement) -> bool:
        """Whether it needs no flags inside: it has no barrier, and jumps out only at its end."""
        last = self._code.last_statements(branch)
        return not self._waits(branch) and all(jump.statement in last for jump in self._code.jumps(branch))

    def _loop(self, statement: Statement, flags: Flags) -> None:
        """A loop, or the branch that a macro is the head of."""
        code, guards, child = self._code, self.guards, statement.children[0]
        self._require_whole(statement.span)
        is_loop = code.is_loop(statement)
        flag = guards.fresh("in_loop" if is_loop else "in_branch")
        inner = flags.plus(flag, break_=flag, continue_="") if is_loop else flags.plus(flag)
        guards.line_before(statement, f"bool {flag} = true;")
        if use := code.macro_use(statement):
            self.expressions.use_macro(use, inner, {GOES_ON: f"xlate::together{{{flag}}}"})
        else:
            self._header(statement, flags, inner, f"xlate::group_enters({flag} = ")
        opening = ""
        if is_loop and any(code.jumps(child, ("continue",))):
            skipped = guards.fresh("in_pass")
            inner, opening = inner.plus(skipped, continue_=skipped), f"bool {skipped} = true;"
        self._child(child, inner, opening)

    def _header(self, loop: Statement, outer: Flags, inner: Flags, deciding: str) -> None:
        """`deciding` opens the call that gets the loop's condition, and says whether the group goes round again."""
        code, guards, parts = self._code, self.guards, header_parts(self._tokens, loop)
        is_for = code.word(loop) == "for"
        if is_for and len(parts) != 3:
            raise NotUniformError("it is in a loop over a range")
        if is_for and outer.all:
            for variable in code.body.declared_by(loop):
                self.expressions.declaration(variable, outer)
            if self.expressions.take_need():
                guards.line_before(loop, f"XLATE_TAKE_PART({outer});")
            if not code.body.declaration_at(parts[0][0]):
                self._effects(parts[0], outer)
        first, stop = code.condition(loop)
        if first < stop:
            self._condition(loop, inner, deciding, ")")
        else:
            guards.before(stop, f"{deciding if code.open_head else 'xlate::group_enters('}{inner})")
        if is_for and not self._steps_own_variables(loop, parts[2]):
            self._effects(parts[2], inner)

    def _effects(self, span: Span, flags: Flags) -> None:
        """The first or last part of a `for`."""
        if span[0] < span[1]:
            tree, count = self._code.body.expression(span), len(self.guards.edits)
            self.expressions.effects(tree, flags)
            self._tell_within(tree, flags, count)

    def _steps_own_variables(self, loop: Statement, span: Span) -> bool:
        """Whether a loop's last part is arithmetic on variables that end with the loop."""
        code = self._code
        own = {each.name for each in code.body.declared_by(loop) if not each.declarator.is_reference}
        for node in code.listed(code.body.expression(span)) if span[0] < span[1] else ():
            changes = node.kind == "assign" or self._tokens.at(node.token) in ("++", "--")
            target = node.children[0] if changes and node.children and not code.calls_of(node) else None
            if target is None or self._tokens.text[slice(*target.span)] not in ([name] for name in own):
                return False
            if not all(map(self.expressions.is_harmless, node.children[1:])):
                return False
        return True
