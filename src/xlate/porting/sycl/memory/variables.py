"""The declarations of device, constant and managed variables."""

from dataclasses import dataclass
from typing import Literal

from xlate.cpp.syntax.annotated import Variable
from xlate.cpp.syntax.old_declarations import Declarator, Variables
from xlate.porting.sycl.classes import constructed_classes
from xlate.porting.sycl.memory.redeclaration import Redeclaration, refuse
from xlate.porting.sycl.memory.shared_variables import rewrite_shared
from xlate.porting.sycl.model import DeviceCode, SourceFile

Storage = Literal["device", "object", "managed", "shared"]
"""An `object` is a device variable whose type has a constructor."""
_HOLDERS = {"device": "device_global", "object": "device_object", "managed": "managed_global"}


@dataclass(frozen=True)
class Global:
    storage: Storage
    is_array: bool = False
    is_template: bool = False


def _is_pointer(file: SourceFile, found: Declarator) -> bool:
    return "*" in file.tokens.text[found.span[0] : found.name]


def _is_template(file: SourceFile, declared: Variables) -> bool:
    return file.tokens.at(declared.specifiers[0] - 1) == ">"


def _class_before(file: SourceFile, marker: int) -> list[str]:
    """The words that start a class's definition, if the qualifier at `marker` directly follows its body."""
    tokens = file.tokens
    opener = tokens.partner(marker - 1) if tokens.at(marker - 1) == "}" else None
    head = tokens.text[max(opener - 3, 0) : opener] if opener else []
    return head if {"struct", "class", "union"} & {*head[-2:]} else []


class VariableRewriter:
    def __init__(self, code: DeviceCode, symbols: set[str], relocatable: bool) -> None:
        """`symbols` are the names that host code hands to the runtime's symbol calls."""
        self._code, self._symbols, self._relocatable = code, symbols, relocatable
        self.globals: dict[str, Global] = {}
        """The variables at file scope whose uses have to change."""
        self._external = {
            file.tokens.text[found.name]
            for file in code.files
            for variable in file.variables
            if variable.declared and "extern" in variable.words
            for found in variable.declared.declarators
        }
        self._constructed = constructed_classes(code)

    def rewrite(self, file: SourceFile) -> None:
        for variable in file.variables:
            declared = variable.declared
            if head := _class_before(file, variable.marker):
                if "constexpr" not in head:
                    refuse(file, variable, "is declared together with its class")
            elif declared is None:
                refuse(file, variable, "is not understood")
            elif "__shared__" in variable.words:
                self.globals |= dict.fromkeys(rewrite_shared(self._code, file, variable, declared), Global("shared"))
            elif self._is_constant(file, variable, declared):
                continue
            elif problem := self._problem(file, variable, declared):
                refuse(file, variable, problem)
            else:
                has_pointer = any(_is_pointer(file, found) for found in declared.declarators)
                new = Redeclaration(file, variable, declared, self._code.aliases, drop_const=not has_pointer)
                for found in declared.declarators:
                    self._declare(file, variable.words, declared, found, new)
                new.finish()
                file.unit.headers.add("sycl/symbols.h")

    def _is_constant(self, file: SourceFile, variable: Variable, declared: Variables) -> bool:
        """Kernels can read a plain constant, so such a variable only loses its qualifier."""
        return all(
            found.initialized
            and ("constexpr" in variable.words or ("const" in variable.words and not _is_pointer(file, found)))
            and file.tokens.text[found.name] not in self._symbols | self._external
            for found in declared.declarators
        )

    def _problem(self, file: SourceFile, variable: Variable, declared: Variables) -> str | None:
        if file.function_at(variable.marker):
            return "is inside a function"
        if _is_template(file, declared) and declared.declarators[0].initialized:
            return "is a template with an initializer"
        values = (word for found in declared.declarators for word in file.tokens.text[found.span[1] : found.stop])
        return None if self.globals.keys().isdisjoint(values) else "is initialized from another device variable"

    def _declare(
        self, file: SourceFile, words: frozenset[str], declared: Variables, found: Declarator, new: Redeclaration
    ) -> None:
        tokens, name, own_name = file.tokens, new.name(found), file.tokens.text[found.name]
        constructed = not (
            _is_pointer(file, found) or self._constructed.isdisjoint(tokens.text[slice(*declared.specifiers)])
        )
        storage: Storage = "managed" if "__managed__" in words else "object" if constructed else "device"
        self.globals[own_name] = Global(storage, new.is_array(found), _is_template(file, declared))

        defines = "extern" not in words or found.initialized
        # Without separate compilation, nvcc keeps each file's device variables to that file.
        private = "static" in words or not (self._relocatable or own_name in self._external or "::" in name)
        holder = f"{'static ' if private else '' if defines else 'extern '}xlate::{_HOLDERS[storage]}<"
        if not (defines and (found.initialized or storage != "device")):
            new.add(holder, *new.type(found), f"> {name};")
            return
        # The value stays a host variable, written as the original was, and is copied when the device is first used.
        initial = name.replace("::", "_") + ("##_initial" if file.macro_at(found.name) else "_initial")
        before, after = (
            (tokens.start[found.span[0]], tokens.start[found.scopes]),
            (tokens.end(found.name), tokens.end(found.stop - 1)),
        )
        new.add("static ", *new.base, " ", before, initial, after, ";")
        unsized = tokens.text[found.name + 1 : found.name + 3] == ["[", "]"]
        new.add(holder, *([f"decltype({initial})"] if unsized else new.type(found)), f"> {name};")
        new.add(f"{'XLATE_MANAGE' if storage == 'managed' else 'XLATE_INITIALIZE'}({name}, {initial});")
