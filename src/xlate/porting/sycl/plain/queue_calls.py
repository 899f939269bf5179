"""Calls of the runtime whose status nothing reads, as calls of the `sycl::queue` behind the default stream.

That is the same only in a program with one device and one stream, in which no kernel can fail.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.syntax.names import spelled
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting import support
from xlate.porting.draft import Draft
from xlate.porting.sycl.plain.respelling import Respelling, free_name, function_around, is_whole_program, stands_alone
from xlate.rules.unit import Unit

_ARGUMENT_COUNTS = {"cudaMalloc": 2, "cudaMemcpy": 4, "cudaMemset": 3, "cudaFree": 1, "cudaDeviceSynchronize": 0}
_NEEDS_HELPERS = re.compile(r"cuda(Stream|Graph|SetDevice|GetLastError|PeekAtLastError|DeviceReset|ThreadExit)|cu[A-Z]")
_DEVICE_SIDES = {"cudaMemcpyHostToDevice": (0,), "cudaMemcpyDeviceToHost": (1,), "cudaMemcpyDeviceToDevice": (0, 1)}
"""The arguments of a copy that point to the device's memory."""
_CHANGES = frozenset("= += -= ++ --".split())


class _Call(NamedTuple):
    """A statement that is one call."""

    name: str
    statement: Statement
    arguments: Sequence[Span]


def use_queue(draft: Draft) -> None:
    if draft.project.c_files or not draft.analysis(is_whole_program) or not _has_one_queue(draft):
        return
    for unit in draft.units:
        if unit.file.path in draft.job.shared or unit.tokens.words.isdisjoint(_ARGUMENT_COUNTS):
            continue
        respelling, calls = Respelling(unit), defaultdict[Function, list[_Call]](list)
        for index in unit.tokens.find_any(_ARGUMENT_COUNTS):
            function = function_around(unit, index) if respelling.is_renamed(index, "xlate::") else None
            if function and unit.program.spaces.of(function) == "host":
                calls[function] += filter(None, [_call_at(unit, respelling, function, index)])
        for function, listed in calls.items():
            if queue := free_name(draft, function, "q", "queue"):
                _HostFunction(unit, respelling, function, listed, queue).rewrite()
        respelling.finish()


def _has_one_queue(draft: Draft) -> bool:
    """Only the helpers order streams, keep the last error, and notice a kernel's failure."""
    headers = set().union(*(unit.headers | unit.root_headers for unit in draft.units))
    used = draft.rules.names.intersection(draft.names.used.union(*draft.program.pastes.built.values()))
    return not any(map(_NEEDS_HELPERS.match, used)) and "sycl/faults.h" not in support.closure(
        headers, draft.rules.user
    )


def _call_at(unit: Unit, respelling: Respelling, function: Function, index: int) -> _Call | None:
    tokens, statement = unit.tokens, unit.program.body(function).statement_at(index)
    arguments, closer = tokens.arguments(index + 1, templates=True) or ([], 0)
    is_whole = statement.kind == "simple" and statement.span == (index, closer + 2)
    if (
        is_whole
        and len(arguments) == _ARGUMENT_COUNTS[tokens.text[index]]
        and respelling.has_only_renames(statement.span)
    ):
        return _Call(tokens.text[index], statement, arguments)
    return None


class _HostFunction:
    def __init__(self, unit: Unit, respelling: Respelling, function: Function, calls: list[_Call], queue: str) -> None:
        self._unit, self._tokens, self._respelling = unit, unit.tokens, respelling
        self._function, self._calls, self._queue = function, calls, queue
        allocations = [(self._allocated(call), call) for call in calls if call.name == "cudaMalloc"]
        self._buffers = {variable: call for variable, call in allocations if variable}
        """The local variables that certainly point to the device's memory, and their allocations."""
        self._waited_at = -1
        """The last token of the latest statement after which the queue is empty."""

    def rewrite(self) -> None:
        rewriters = {
            "cudaMalloc": self._malloc,
            "cudaMemcpy": self._memcpy,
            "cudaMemset": self._memset,
            "cudaFree": self._free,
        }
        done = [call for call in self._calls if rewriters.get(call.name, self._synchronize)(call)]
        if done:
            self._respelling.declare(
                self._function, f"sycl::queue &{self._queue} = xlate::queue();", done[0].statement.first
            )

    def _variable(self, index: int) -> Variable | None:
        found = self._unit.program.names.meaning(self._unit.file, index).resolved
        return found if isinstance(found, Variable) and found.kind == "local" and "static" not in found.words else None

    def _allocated(self, call: _Call) -> Variable | None:
        """The `p` of `&p` or `(void **)&p`."""
        *before, _ = self._tokens.text[slice(*call.arguments[0])]
        return self._variable(call.arguments[0][1] - 1) if "".join(before) in ("&", "(void**)&") else None

    def _buffer(self, argument: Span) -> Variable | None:
        """The `p` of `p` or `p + n`."""
        first, stop = argument
        variable = self._variable(first) if first + 1 == stop or self._tokens.text[first + 1] == "+" else None
        return variable if variable in self._buffers else None

    def _mentions(self, variable: Variable) -> list[int]:
        return [i for i in self._tokens.find_all(variable.name) if variable.token < i < variable.scope.span[1]]

    def _malloc(self, call: _Call) -> bool:
        """`xlate::malloc_device` gives zeros, as a GPU tends to. That is moot if the memory is overwritten at once."""
        words, variable = self._tokens.text, self._allocated(call)
        if (
            not variable
            or variable.declarator.pointers != 1
            or variable.declarator.dimensions
            or "const" in variable.words
        ):
            return False
        size = words[slice(*call.arguments[1])]
        following = next((index for index in self._mentions(variable) if index > call.statement.last), -1)
        fills = (each for each in self._calls if each.name in ("cudaMemcpy", "cudaMemset"))
        is_filled = any(
            e.arguments[0] == (following, following + 1) and words[slice(*e.arguments[2])] == size for e in fills
        )
        element = variable.declaration.type
        if not is_filled or not element or "auto" in variable.words or not self._respelling.is_untouched(element):
            return False
        cast = f"({spelled(self._tokens, element)} *)"
        self._around(call, f"{variable.name} = {cast}sycl::malloc_device(", call.arguments[1], f", {self._queue})")
        return True

    def _memcpy(self, call: _Call) -> bool:
        sides = _DEVICE_SIDES.get(self._tokens.source_of(call.arguments[3]))
        if not sides or not all(self._buffer(call.arguments[side]) for side in sides):
            return False
        self._around(call, f"{self._queue}.memcpy(", (call.arguments[0][0], call.arguments[2][1]), ").wait()")
        return self._note_wait(call)

    def _memset(self, call: _Call) -> bool:
        if not self._buffer(call.arguments[0]):
            return False
        self._respelling.replace((call.statement.first, call.statement.first + 1), f"{self._queue}.memset")
        return True

    def _synchronize(self, call: _Call) -> bool:
        self._respelling.replace((call.statement.first, call.statement.last), f"{self._queue}.wait()")
        return self._note_wait(call)

    def _free(self, call: _Call) -> bool:
        """CUDA's waits for the device, and forgives a pointer that is no allocation. SYCL's does neither."""
        first, stop = call.arguments[0]
        variable = self._buffer(call.arguments[0]) if first + 1 == stop else None
        if not variable or not self._is_freed_once(variable, call) or not stands_alone(self._tokens, call.statement):
            return False
        start = call.statement.first
        wait = "" if self._waited_at == start - 1 else f"{self._queue}.wait();{self._unit.file.new_line(start)}"
        self._around(call, f"{wait}sycl::free(", call.arguments[0], f", {self._queue})")
        return self._note_wait(call)

    def _is_freed_once(self, variable: Variable, call: _Call) -> bool:
        """Whether nothing but its allocation sets it, and this call, in the same block, is the last that names it."""
        words, allocation, mentions = self._tokens.text, self._buffers[variable], self._mentions(variable)
        changed = [i for i in mentions if words[i + 1] in _CHANGES or words[i - 1] in ("&", "++", "--")]
        frees = [i for i in mentions if words[i - 2] == "cudaFree"]
        block = self._block_of(call)
        is_beside = block is not None and block is self._block_of(allocation)
        return is_beside and changed == [allocation.arguments[0][1] - 1] and frees == mentions[-1:]

    def _block_of(self, call: _Call) -> Statement | None:
        blocks = (each for each in self._unit.program.body(self._function).block.walk() if each.kind == "block")
        return next((each for each in blocks if call.statement in each.children), None)

    def _note_wait(self, call: _Call) -> bool:
        self._waited_at = call.statement.last if self._block_of(call) else -1
        return True

    def _around(self, call: _Call, opening: str, kept: Span, closing: str) -> None:
        """Replace what a call has before and after the tokens `kept`."""
        self._respelling.replace((call.statement.first, kept[0]), opening, up_to_next=True)
        self._respelling.replace((kept[1], call.statement.last), closing)
