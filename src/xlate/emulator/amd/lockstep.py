"""Keep a wavefront's lanes in step around memory, although each lane runs by itself until it has to wait.

On the GPU all lanes do one access before any does the next. That shows where a lane reads what another has just
written, or overwrites what another has yet to read. So lanes meet between a write and a read of one array.
"""

import itertools
import re
from typing import NamedTuple

from xlate.emulator.amd.ir import NAME, Function, callee, listed, value_in
from xlate.emulator.amd.loops import Flow

STEP = "@llvm.amdgcn.wave.barrier"
_ACCESS = re.compile(rf"(?:%{NAME} = )?(load|store|atomicrmw|cmpxchg) (.*)")
_DERIVED = re.compile(rf"(%{NAME}) = (getelementptr|addrspacecast) (.*)")
_VARIABLE = re.compile(rf"@{NAME}")
_BULK = re.compile(r"(?:tail )?call void @llvm\.(memcpy|memmove|memset)\.[\w.]+\((.*)")
_POINTER = re.compile(r"(ptr(?: addrspace\(\d+\))?).*? ((?:[%@]|getelementptr|addrspacecast|inttoptr|null).*)")
_LARGEST_STRUCT = 256
_ANY = ""


class _Access(NamedTuple):
    writes: bool
    array: str
    """The variable that it is in, or `_ANY`."""
    address: str

    def must_follow(self, earlier: "_Access") -> bool:
        """An access of the same address is taken for the lane's own element, as in `a[i] += x`."""
        may_overlap = self.array == earlier.array or _ANY in (self.array, earlier.array)
        return self.writes != earlier.writes and may_overlap and (self.address != earlier.address or not self.address)


_UNKNOWN = frozenset({_Access(True, _ANY, ""), _Access(False, _ANY, "")})
_Pending = frozenset[_Access]
"""The accesses since the lanes last met."""


class Lockstep:
    """For one function. It looks at shared and volatile memory; with `everywhere`, at all that lanes can share."""

    def __init__(self, function: Function, meetings: set[str], dynamic: set[str], *, everywhere: bool) -> None:
        """`meetings` are the calls at which lanes meet. `dynamic` are the names of the dynamic shared memory."""
        self._function, self._meetings, self._dynamic, self._everywhere = function, meetings, dynamic, everywhere
        self._copies = itertools.count()
        for block in function.blocks:
            block.lines = [part for line in block.lines for part in self._as_load_and_store(line)]
        self._derived = {found[1]: found for line in function.lines() if (found := _DERIVED.match(line))}
        self._accesses = {line: access for line in function.lines() if (access := self._access(line))}

    def add_steps(self) -> None:
        if not self._accesses and not any(map(self._bulk_pointers, self._function.lines())):
            return
        flow = Flow(self._function)
        before = {block.label: _Pending() for block in flow.order}
        before[flow.order[0].label] = _Pending() if self._function.is_kernel else _UNKNOWN
        has_grown = True
        while has_grown:
            has_grown = False
            for block in flow.order:
                after = self._walk(block.lines, before[block.label])[1]
                # Which lane an address belongs to is not followed into other blocks.
                after = frozenset(access._replace(address="") for access in after)
                for label in (label for label in block.successors if not after <= before[label]):
                    before[label], has_grown = before[label] | after, True
        for block in flow.order:
            block.lines = self._walk(block.lines, before[block.label])[0]

    def _walk(self, lines: list[str], given: _Pending) -> tuple[list[str], _Pending]:
        """A block with the steps that it needs, and what is pending at its end."""
        stepped, pending = [], set(given)
        for line in lines:
            access, called = self._accesses.get(line), callee(line)
            is_bulk = bool(self._bulk_pointers(line))
            if (is_bulk and pending) or (access and any(map(access.must_follow, pending))):
                stepped.append(f"call void {STEP}()")
                pending.clear()
            if access:
                pending.add(access)
            elif called in self._meetings:
                pending.clear()
            elif is_bulk or (called and not called.startswith(("@llvm.", "@__ockl_", "@xlate."))):
                pending |= _UNKNOWN
            stepped.append(line)
        return stepped, frozenset(pending)

    def _counts(self, pointer: str, is_volatile: bool) -> bool:
        is_constant_or_private = pointer.startswith(("ptr addrspace(4)", "ptr addrspace(5)"))
        return not is_constant_or_private and ("ptr addrspace(3) " in pointer or is_volatile or self._everywhere)

    def _bulk_pointers(self, line: str) -> list[str]:
        """The target and the source of a copy or a fill, without their attributes, if either counts."""
        found = _BULK.match(line)
        operands = listed(found[2]) if found else []
        pointers = [f"{each[1]} {each[2]}" for each in map(_POINTER.match, operands[:2]) if each]
        return pointers if any(self._counts(each, operands[-1] == "i1 true") for each in pointers) else []

    def _as_load_and_store(self, line: str) -> list[str]:
        """All lanes read a struct before any writes it, as in `a[order[i]] = a[i]`."""
        pointers = self._bulk_pointers(line)
        size = re.search(r", i\d+ (\d+), i1 (true|false)\)", line) if len(pointers) == 2 else None
        if not size or not 0 < int(size[1]) <= _LARGEST_STRUCT:
            return [line]
        value, kind = f"%xlate.copy.{next(self._copies)}", f"{'volatile ' if size[2] == 'true' else ''}<{size[1]} x i8>"
        return [f"{value} = load {kind}, {pointers[1]}, align 1", f"store {kind} {value}, {pointers[0]}, align 1"]

    def _access(self, line: str) -> _Access | None:
        found = _ACCESS.match(line)
        if not found:
            return None
        operands = listed(found[2])
        pointer = operands[1 if found[1] in ("load", "store") else 0]
        if not self._counts(pointer, "volatile " in operands[0]):
            return None
        address = value_in(pointer).partition(" syncscope")[0]
        return _Access(found[1] != "load", self._array(address), address)

    def _array(self, address: str) -> str:
        while derived := self._derived.get(address):
            operand = listed(derived[3])[1] if derived[2] == "getelementptr" else derived[3].rpartition(" to ")[0]
            address = value_in(operand)
        variable = _VARIABLE.search(address)
        return _ANY if variable is None else "dynamic" if variable[0] in self._dynamic else variable[0]
