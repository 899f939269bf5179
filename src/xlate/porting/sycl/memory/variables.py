"""The declarations of shared, device, constant and managed variables, and then their uses."""

from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.model.types import with_pointers
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.reach import stored_functions
from xlate.porting.sycl.classes import is_constructed
from xlate.porting.sycl.memory.redeclaration import MemoryDeclaration, MemoryDeclarations, Redeclaration, refuse
from xlate.porting.sycl.memory.shared_variables import rewrite_shared
from xlate.porting.sycl.memory.variable_uses import Storage, VariableUses
from xlate.rules.unit import Unit

_HOLDERS = {"device": "device_global", "object": "device_object", "managed": "managed_global"}


def rewrite_variables(draft: Draft) -> None:
    uses = VariableUses(draft)
    rewriter = _Rewriter(draft, uses)
    for declared in draft.analysis(MemoryDeclarations).all:
        rewriter.rewrite(draft.unit(declared.file), declared)
    for unit in draft.units:
        uses.rewrite(unit)


class _Rewriter:
    def __init__(self, draft: Draft, uses: VariableUses) -> None:
        self._program, self._uses, self._relocatable = draft.program, uses, draft.project.relocatable
        self._holding_functions = set(draft.analysis(stored_functions).values())
        self._external = {
            (self._program.names.home(variable), variable.name)
            for declared in draft.analysis(MemoryDeclarations).all
            if "extern" in declared.words and "__shared__" not in declared.words
            for variable in declared.variables
        }

    def rewrite(self, unit: Unit, declared: MemoryDeclaration) -> None:
        if not declared.variables:
            refuse(unit, declared, "is not understood")
        elif "__shared__" in declared.words:
            self._uses.storage |= dict.fromkeys(rewrite_shared(unit, declared), "shared")
        elif all(map(self._is_constant, declared.variables)):
            return
        elif problem := self._problem(declared):
            refuse(unit, declared, problem)
        else:
            has_pointer = any(each.declarator.pointers for each in declared.variables)
            new = Redeclaration(unit, declared, drop_const=not has_pointer)
            for variable in declared.variables:
                self._declare(variable, new)
            new.finish()
            unit.headers.add("sycl/symbols.h")

    def _is_external(self, variable: Variable) -> bool:
        return (self._program.names.home(variable), variable.name) in self._external

    def _is_constant(self, variable: Variable) -> bool:
        """Kernels can read a plain constant, so such a variable only loses its qualifier."""
        declarator = variable.declarator
        is_const = "const" in variable.words and declarator.initialized and not declarator.pointers
        is_fixed = is_const or "constexpr" in variable.words
        is_fixed &= variable not in self._holding_functions
        return is_fixed and not self._is_external(variable) and not self._uses.is_symbol(variable)

    def _problem(self, declared: MemoryDeclaration) -> str | None:
        first, file = declared.variables[0], declared.file
        if isinstance(first.scope.routine, Function):
            return "is inside a function"
        if first.declaration.templates and first.initializer:
            return "is a template with an initializer"
        names = {each.name for each in self._uses.storage}
        values = (index for each in declared.variables for index in range(*each.initializer or (0, 0)))
        if any(file.tokens.text[index] in names and self._uses.variables_at(file, index) for index in values):
            return "is initialized from another device variable"
        return None

    def _storage(self, variable: Variable) -> Storage:
        if "__managed__" in variable.words:
            return "managed"
        elements = with_pointers(self._program.types.of(variable), -variable.declarator.dimensions)
        return "object" if is_constructed(self._program, elements) else "device"

    def _declare(self, variable: Variable, new: Redeclaration) -> None:
        tokens, found, words = variable.file.tokens, variable.declarator, variable.words
        name, storage = new.name(found), self._storage(variable)
        self._uses.storage[variable] = storage

        defines = "extern" not in words or found.initialized
        # Without separate compilation, nvcc keeps each file's device variables to that file.
        private = "static" in words or not (self._relocatable or self._is_external(variable) or "::" in name)
        holder = f"{'static ' if private else '' if defines else 'extern '}xlate::{_HOLDERS[storage]}<"
        if not (defines and (found.initialized or storage != "device")):
            new.add(holder, *new.type(found), f"> {name};")
            return
        # The value stays a host variable, written as the original was, and is copied when the device is first used.
        initial = name.replace("::", "_") + ("##_initial" if variable.file.macro_at(found.name) else "_initial")
        before, after = (
            (tokens.start[found.span[0]], tokens.start[found.scopes]),
            (tokens.end(found.name), tokens.end(found.stop - 1)),
        )
        new.add("static ", *new.base, " ", before, initial, after, ";")
        unsized = tokens.text[found.name + 1 : found.name + 3] == ["[", "]"]
        new.add(holder, *([f"decltype({initial})"] if unsized else new.type(found)), f"> {name};")
        new.add(f"{'XLATE_MANAGE' if storage == 'managed' else 'XLATE_INITIALIZE'}({name}, {initial});")
