"""Recursive functions get an instance for each depth, up to a bound. `support/sycl/recursion.h` has how."""

from collections.abc import Iterable

from xlate.base.diagnostics import Code
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Function, Routine
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.heads import TemplateHeads
from xlate.porting.sycl.calls.reach import kernel_graph, waiting
from xlate.porting.sycl.calls.twins import can_have_twin, write_twin
from xlate.porting.sycl.kernels.warps import WarpUse

_RULE = "recursion"
_HEADER = "sycl/recursion.h"
_DEEPER = "xlate::deeper(xlate_depth...)"
_REASON = "a SYCL kernel cannot recurse, so the port has this to a depth of 64, and fails the kernel beyond that"
_WITH_WARPS = ". On a CPU a kernel with a warp's operations makes every call down to that depth, which may never end"
_ADVICE = "For another bound, build with -DXLATE_RECURSION_DEPTH=N."


class Recursion:
    def __init__(self, draft: Draft, virtual_calls: Iterable[Call]) -> None:
        """`virtual_calls` are those that the port makes by a choice among classes."""
        self._draft, self._program, self._graph = draft, draft.program, draft.analysis(kernel_graph)
        self._heads = draft.analysis(TemplateHeads)
        self._virtual = {call.node for call in virtual_calls if call.kind == "function"}
        self.bounded: set[Function] = set()
        self.depths: dict[Expression | None, str] = {}
        """What the recursive ones among those calls have to pass on."""

    def bound(self, place: Place) -> bool:
        """Rewrite the functions that call each other through the call at a place, if that is possible."""
        routine = self._program.routine_at(*place)
        if routine is None or routine in self.bounded:
            return routine is not None
        cycle = self._graph.reached([routine]) & self._graph.reaching([routine])
        functions = [each for each in self._graph.calls if each in cycle and isinstance(each, Function)]
        calls = {each: [c for c in self._graph.calls[each] if cycle & set(c.callees.candidates)] for each in functions}
        if len(functions) < len(cycle) or not all(map(self._can_change, functions)) or not functions:
            return False
        if not all(self._can_deepen(call, cycle) for each in calls.values() for call in each):
            return False
        for function in functions:
            self._rewrite(function, calls[function])
        reason = _REASON + (_WITH_WARPS if self._may_take_long(cycle, calls.values()) else "")
        self._draft.unit(place.file).report(place.token, Code.API_DIFFERS, reason, _ADVICE)
        self.bounded.update(functions)
        return True

    def _may_take_long(self, cycle: set[Routine], calls: Iterable[list[Call]]) -> bool:
        """Where lanes keep step, the CPU runs both sides of a branch even if no lane takes one."""
        kernels = [each for each in self._graph.reaching(cycle) if isinstance(each, Function) and each.is_kernel]
        return any(len(each) > 1 for each in calls) and self._draft.analysis(WarpUse).applies_to(kernels)

    def _can_change(self, function: Function) -> bool:
        """Instances would not share a static variable, and have neither an address nor a result that is deduced."""
        program = self._program
        is_virtual = program.calls.is_virtual(function)
        can_be_template = can_have_twin(self._draft, function) if is_virtual else self._heads.can_have(function)
        if not can_be_template or function in self._draft.analysis(waiting) or function.returns_reference:
            return False
        if program.overloads.specializations(function) or ("auto" in function.words and not function.signature.result):
            return False
        if not program.body(function).words.isdisjoint(("static", "__shared__")):
            return False
        mentions = () if is_virtual else program.templates.mentions(function)
        return all(
            program.calls.named_at(*each) and program.files.are_together(each.file, function.file) for each in mentions
        )

    def _can_deepen(self, call: Call, cycle: set[Routine]) -> bool:
        """Whether a last argument would go to the new parameter, whichever function is called."""
        if call.node in self._virtual:
            return True
        counts = {len(each.parameters) for each in call.callees.candidates if isinstance(each, Function)}
        is_counted = self._program.overloads.can_count(call.file, call.arguments) and counts == {len(call.arguments)}
        return call.kind == "function" and is_counted and cycle.issuperset(call.callees.candidates)

    def _add_depth(self, function: Function) -> str:
        """Give a function the parameter for its depth. Returns the name of that one's type."""
        if self._program.calls.is_virtual(function):
            return write_twin(self._draft, function)
        depth = self._heads.add(function, "Depth", is_pack=True)
        for each in self._program.overloads.declarations(function):
            unit, (first, stop) = self._draft.unit(each.file), each.signature.parameters
            parameter = f"{depth}... xlate_depth" if each.is_defined else f"{depth}..."
            if unit.tokens.text[first:stop] == ["void"]:
                unit.replace((first, stop), _RULE, parameter)
            else:
                unit.replace((stop, stop + 1), _RULE, f", {parameter})" if stop > first else f"{parameter})")
        return depth

    def _rewrite(self, function: Function, calls: list[Call]) -> None:
        depth = self._add_depth(function)
        assert function.signature.body is not None
        unit, (opener, end) = self._draft.unit(function.file), function.signature.body
        types = self._program.types.result(function)
        is_void = any(each.name == "void" and not each.pointers for each in types.candidates)
        failure = "xlate::too_deep()" if is_void else "return xlate::too_deep()"
        unit.replace(
            (opener, opener + 1), _RULE, f"{{ if constexpr (xlate::is_too_deep<{depth}...>) {failure}; else {{"
        )
        unit.replace((end - 1, end), _RULE, "} }")
        branches = len({each for call in calls for each in call.callees.candidates}) > 1
        for call in calls:
            assert call.node is not None
            closer, comma = call.node.span[1] - 1, ", " if call.arguments else ""
            if call.node in self._virtual:
                self.depths[call.node] = _DEEPER
            elif branches:
                unit.insert(unit.tokens.start[call.node.span[0]], _RULE, "xlate::apart([&] { return ")
                unit.replace((closer, closer + 1), _RULE, f"{comma}{_DEEPER}); }})")
            else:
                unit.replace((closer, closer + 1), _RULE, f"{comma}{_DEEPER})")
        unit.headers.add(_HEADER)

    def keep_apart(self) -> None:
        """Keep the instances from being inlined. This goes after the templates' heads."""
        for function in (each for each in self.bounded if not self._program.calls.is_virtual(each)):
            assert function.declaration is not None
            unit = self._draft.unit(function.file)
            unit.insert(unit.tokens.start[function.declaration.specifiers[0]], _RULE, "XLATE_RECURSIVE ")
