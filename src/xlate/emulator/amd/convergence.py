"""Make each lane tell the scheduler where it is, so that those which the GPU would run together meet.

A place is a chain of scopes, one for each call and loop. Each has its round, and a number that grows through its code.
The lanes whose place is least go first, so those that have branched apart come together at the first shared block.
"""

import itertools
import re
from collections.abc import Iterator

from xlate.emulator.amd.ir import NAME, Function, Module, callee
from xlate.emulator.amd.loops import Flow

_WATCHES = re.compile(rf"%{NAME} = (load (atomic|volatile) |cmpxchg |atomicrmw )|.*@llvm\.amdgcn\.s\.sleep")
_ROOT = "%xlate.scope"


def add_places(module: Module, meetings: set[str]) -> None:
    """`meetings` are the intrinsics at which lanes meet."""
    watchers = _with_callers(module, {f"@{each.name}" for each in module.functions if any(_watching(each, set()))})
    flows = {each.name: Flow(each) for each in module.functions}
    waiting = {each.name: _waiting_loops(each, flows[each.name], watchers) for each in module.functions}
    meetings = _with_callers(module, meetings | {f"@{name}" for name, loops in waiting.items() if loops})
    numbers = itertools.count(1)
    for function in module.functions:
        if f"@{function.name}" in meetings:
            _Places(function, flows[function.name], numbers).add(meetings, waiting[function.name])


def _calls(line: str, names: set[str]) -> bool:
    """A call through a pointer may be of any function."""
    called = callee(line)
    return called is not None and (called in names or (called.startswith("%") and bool(names)))


def _with_callers(module: Module, names: set[str]) -> set[str]:
    calls = {f"@{each.name}": [line for line in each.lines() if callee(line)] for each in module.functions}
    while more := {name for name in calls.keys() - names if any(_calls(line, names) for line in calls[name])}:
        names = names | more
    return names


def _watching(function: Function, watchers: set[str]) -> Iterator[str]:
    """The blocks that look at what other threads write. An atomic operation does so if its result is used."""
    text = "\n".join(function.lines())
    for block in function.blocks:
        for line in block.lines:
            result = re.escape(line.partition(" ")[0])
            is_unused = " = atomicrmw " in line and not re.search(rf" {result}(?![-\w$.])", text)
            if (_WATCHES.match(line) and not is_unused) or _calls(line, watchers):
                yield block.label
                break


def _waiting_loops(function: Function, flow: Flow, watchers: set[str]) -> set[str]:
    """The heads of the loops that may be waiting for another wavefront."""
    return {head for label in _watching(function, watchers) for head in flow.loops.get(label, ())}


class _Places:
    def __init__(self, function: Function, flow: Flow, numbers: Iterator[int]) -> None:
        self._function, self._flow, self._numbers = function, flow, numbers
        self._scopes: dict[str, str] = {}
        """The variable for each loop in which lanes meet, by the loop's head."""
        self._starts: dict[str, int] = {}

    def add(self, meetings: set[str], waiting: set[str]) -> None:
        flow = self._flow
        for block in flow.order:
            loops, self._starts[block.label] = flow.loops[block.label], next(self._numbers)
            lines = []
            for line in block.lines:
                if _calls(line, meetings):
                    lines += self._marks(loops, next(self._numbers))
                # A tail call may not use its caller's variables.
                lines.append(re.sub(r"\b(must)?tail call\b", "call", line))
            if block.label in waiting:
                marks = self._marks(loops, self._starts[block.label])
                _prepend(lines, [*marks, f"call void @xlate.scope.pause(ptr {self._scopes[block.label]})"])
            block.lines = lines
        for block in (block for block in flow.order if block.label in self._scopes):
            inner = (head for head in self._scopes if flow.loops[head][-2:-1] == [block.label])
            _prepend(
                block.lines,
                [f"call void @xlate.scope.iterate(ptr {self._scopes[block.label]})", *map(self._open, inner)],
            )
        _prepend(flow.order[0].lines, self._opening())

    def _marks(self, loops: list[str], number: int) -> list[str]:
        scopes = [_ROOT, *(self._scopes.setdefault(head, f"{_ROOT}.{self._starts[head]}") for head in loops)]
        places = [*(self._starts[head] for head in loops), number]
        return [f"call void @xlate.scope.mark(ptr {scope}, i32 {at})" for scope, at in zip(scopes, places, strict=True)]

    def _open(self, head: str) -> str:
        outer = self._flow.loops[head][-2:-1]
        return (
            f"call void @xlate.scope.open(ptr {self._scopes[head]}, ptr {self._scopes[outer[0]] if outer else _ROOT})"
        )

    def _opening(self) -> list[str]:
        caller = "null" if self._function.is_kernel else "%xlate.caller"
        return [
            *(f"{scope} = alloca [2 x i64]" for scope in (_ROOT, *self._scopes.values())),
            "%xlate.caller = call ptr @xlate.scope.caller()",
            f"call void @xlate.scope.open(ptr {_ROOT}, ptr {caller})",
            *map(self._open, self._scopes),
        ]


def _prepend(lines: list[str], added: list[str]) -> None:
    """Put instructions at the start of a block, which is after its `phi`s."""
    first = next(place for place, line in enumerate(lines) if " = phi " not in line)
    lines[first:first] = added
