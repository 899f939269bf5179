"""Expressions with a barrier in them, under flags: every work-item makes the call, and only some do the rest."""

from xlate.cpp.edits import Part
from xlate.cpp.syntax.launches import callee_start
from xlate.cpp.syntax.old_statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting.sycl import expressions
from xlate.porting.sycl.barriers.guards import Flags, Guards, NotUniformError
from xlate.porting.sycl.barriers.sites import BarrierSites
from xlate.porting.sycl.barriers.uniformity import VOTES, Body
from xlate.porting.sycl.model import DeviceCode, Routine
from xlate.porting.sycl.scopes import declared_in


class BarrierCalls:
    def __init__(self, code: DeviceCode, sites: BarrierSites, body: Body, guards: Guards) -> None:
        self._code, self._sites, self._body, self._tokens, self._guards = code, sites, body, body.tokens, guards
        self.flagged: set[str] = set()
        """The functions that are now passed a flag."""

    def statement(self, statement: Statement, flags: Flags, may_return: bool) -> None:
        tokens, (barrier, *others) = self._tokens, self._sites.find(self._body, statement.span)
        name, declared = tokens.text[barrier], declared_in(tokens, statement.span)
        if name in self._sites.macros and not self._sites.is_bare(name):
            raise NotUniformError("it is in a macro with other statements", barrier)
        if others:
            raise NotUniformError("it shares its statement with another", others[0])
        if barrier in self._body.bound:
            raise NotUniformError("it is in a lambda", barrier)
        if name not in VOTES and name not in self._sites.functions:
            if not expressions.CHANGES.isdisjoint(tokens.text[slice(*statement.span)]):
                raise NotUniformError("it is part of a larger expression", barrier)
            return
        call, whole = self._pass_flags(barrier, flags), (statement.first, statement.last)
        if declared:
            self._guards.declaration(declared, str(flags), spared=barrier)
            whole = next(((d.span[1] + 1, d.stop) for d in declared.declarators if d.span[1] < barrier < d.stop), whole)
        returns = tokens.text[statement.first] == "return"
        if self._is_rest_harmless((whole[0] + returns, whole[1]), call) and (may_return or not returns):
            return
        if declared or returns or not {"&&", "||", "?"}.isdisjoint(tokens.text[statement.first : call[0]]):
            raise NotUniformError("it is part of a larger expression", barrier)
        kept, new_line = self._guards.fresh("value"), self._body.routine.file.new_line(statement.first)
        target: list[Part] = [tokens.extent((statement.first, call[0])), " "] * (call[0] > statement.first)
        hoisted: list[Part] = [f"auto {kept} = ", tokens.extent(call), f";{new_line}if ({flags}) "]
        self._guards.replace((statement.first, call[1]), *hoisted, *target, kept)

    def condition(self, span: Span, flags: Flags) -> tuple[str, str]:
        """What goes before and after a condition, to make it false where a flag is."""
        barriers, words = self._sites.find(self._body, span), self._tokens.text[slice(*span)]
        if ";" in words or ("=" in words and declared_in(self._tokens, span)):
            raise NotUniformError("a condition on the way to it declares a variable")
        if not flags.all:
            return "", ""
        if not barriers:
            return f"{flags} && (", ")"
        if len(barriers) > 1 or not self._is_rest_harmless(span, self._pass_flags(barriers[0], flags)):
            raise NotUniformError("it is part of a larger condition", barriers[0])
        return "(", f") && {flags}"

    def effects(self, span: Span, flags: Flags) -> None:
        """The first or last part of a `for`, where a barrier may be one of several expressions."""
        for item in self._tokens.split(span[0] - 1, span[1], templates=True):
            barriers = self._sites.find(self._body, item)
            if not barriers:
                self._guards.effect(item, str(flags))
            elif self._tokens.text[slice(*item)] != ["__syncthreads", "(", ")"]:
                raise NotUniformError("it is in a call in the header of a loop", barriers[0])

    def _is_rest_harmless(self, span: Span, call: Span) -> bool:
        texts = self._tokens.text
        return expressions.is_harmless(self._code, [*texts[span[0] : call[0]], "0", *texts[call[1] : span[1]]])

    def _pass_flags(self, name: int, flags: Flags) -> Span:
        """Guard a call's arguments and add the flags as its last. Returns its tokens."""
        tokens, text = self._tokens, self._tokens.text[name]
        arguments, closer = tokens.arguments(expressions.name_end(tokens, name), templates=True) or ([], 0)
        known = text in self._sites.functions and all(_takes_flag(r, len(arguments)) for r in self._code.named[text])
        if not closer or not (text in VOTES or known):
            raise NotUniformError("the function that has it cannot be told which threads take part", name)
        self.flagged.update({text} - VOTES)
        for span in arguments:
            self._guards.expression(span, str(flags))
        self._guards.before(closer, f", {flags}" if arguments else str(flags))
        return callee_start(tokens, name + 1), closer + 1


def _takes_flag(routine: Routine, arguments: int) -> bool:
    function = routine.function
    variadic = "..." in routine.tokens.text[function.name_index : function.parameters_end]
    return routine.file.owned and len(function.parameters) == arguments and not variadic
