"""The declarations of shared, device, constant and managed variables."""

from dataclasses import dataclass
from typing import Literal

from xlate.diagnostics import Code
from xlate.rewrite.edits import Part
from xlate.syntax.annotated import QUALIFIERS, Variable
from xlate.syntax.declarations import ATTRIBUTES, Declarator, Variables
from xlate.syntax.tokens import Span
from xlate.translate.sycl.model import DeviceCode, SourceFile
from xlate.translate.sycl.signatures import classes, with_parts

Storage = Literal["device", "object", "managed", "shared"]
"""An `object` is a device variable whose type has a constructor."""
_RULE = "device-variable"
_NOT_TYPE = QUALIFIERS | {"static", "extern", "inline", "constexpr"}


@dataclass(frozen=True)
class Global:
    storage: Storage
    is_array: bool
    is_template: bool = False


class VariableRewriter:
    def __init__(self, code: DeviceCode, symbols: set[str], relocatable: bool) -> None:
        """`symbols` are the names that host code hands to the runtime's symbol calls."""
        self._code, self._relocatable = code, relocatable
        self.globals: dict[str, Global] = {}
        """The variables at file scope whose uses have to change."""
        self._external = {
            file.tokens.text[found.name]
            for file in code.files
            for variable in file.variables
            if variable.declared and "extern" in variable.words
            for found in variable.declared.declarators
        }
        self._symbols = symbols
        definitions = list(classes(code))
        self._constructed = with_parts(
            definitions, {"dim3", *(name for name, words in definitions if _constructs(name, words))}
        )

    def rewrite(self, file: SourceFile) -> None:
        for variable in file.variables:
            local = file.function_at(variable.marker) is not None or (
                file.macro_at(variable.marker) is not None and "__shared__" in variable.words
            )
            local |= "__shared__" in variable.words and file.unit.structure.context(variable.marker).body is not None
            declared = variable.declared
            if declared and "__shared__" in variable.words:
                self._shared(file, variable, declared, local)
            elif declared and self._is_constant(file, variable, declared):
                continue
            elif declared and not local and not self._is_initialized_template(file, declared):
                self._device(file, variable, declared)
            else:
                self._refuse(
                    file,
                    variable,
                    "is inside a function, or an initialized template" if declared else "is not understood",
                )

    @staticmethod
    def _is_initialized_template(file: SourceFile, declared: Variables) -> bool:
        return file.tokens.at(declared.specifiers[0] - 1) == ">" and declared.declarators[0].initialized

    @staticmethod
    def _refuse(file: SourceFile, variable: Variable, why: str) -> None:
        file.unit.settled.add(variable.marker)
        reason, advice = f"this declaration of device memory {why}", "Declare it plainly, one variable a statement."
        file.unit.report(variable.marker, Code.UNSUPPORTED_CONSTRUCT, reason, advice)

    def _is_constant(self, file: SourceFile, variable: Variable, declared: Variables) -> bool:
        """Kernels can read a plain constant, so such a variable only loses its qualifier."""
        names = {file.tokens.text[found.name] for found in declared.declarators}
        fixed = "constexpr" in variable.words or ("const" in variable.words and not self._has_pointer(file, declared))
        return (
            fixed
            and all(found.initialized for found in declared.declarators)
            and names.isdisjoint(self._symbols | self._external)
        )

    @staticmethod
    def _has_pointer(file: SourceFile, declared: Variables) -> bool:
        return any("*" in file.tokens.text[found.span[0] : found.name] for found in declared.declarators)

    def _type(
        self, file: SourceFile, declared: Variables, dropped: frozenset[str] = frozenset()
    ) -> tuple[list[Part], Span | None]:
        """The specifiers that make up the type, and the operand of an alignment among the others."""
        tokens, parts, alignment = file.tokens, list[Part](), None
        place, stop = declared.specifiers
        run = place
        while place <= stop:
            text, end = tokens.at(place), place + 1
            if text in ("<", "{") and place < stop:
                end = (tokens.angle_partner(place) if text == "<" else tokens.partner(place)) or place
                place = end + 1
                continue
            attribute = text in ATTRIBUTES and tokens.at(place - 1) not in ("struct", "union", "class")
            if place == stop or attribute or text in _NOT_TYPE | dropped or text in self._code.aliases:
                parts += [tokens.extent((run, place)), " "] * (place > run)
                if place < stop and attribute:
                    end = (tokens.partner(place + 1) or place) + 1
                    alignment = self._alignment(file, (place, end)) or alignment
                elif place < stop:
                    parts += [
                        f"{word} " for word in self._code.aliases.get(text, ()) if word not in _NOT_TYPE | dropped
                    ]
                file.unit.settled.update(range(place, end) if place < stop else ())
                run = end
            place = end
        return parts[:-1] if parts[-1:] == [" "] else parts, alignment

    @staticmethod
    def _alignment(file: SourceFile, attribute: Span) -> Span | None:
        tokens = file.tokens
        word = next((i for i in range(*attribute) if "align" in tokens.text[i] and tokens.at(i + 1) == "("), None)
        return None if word is None else tokens.extent((word + 2, tokens.partner(word + 1) or word + 2))

    def _shape(self, file: SourceFile, found: Declarator, decayed: bool = False) -> tuple[list[Part], Span | None]:
        """A declarator without its name and attributes, and without its first `[]` if `decayed`; and its alignment."""
        tokens, first = file.tokens, found.name
        while tokens.at(first - 1) in ("::", "##"):
            first -= 2
        stop = next((i for i in range(found.name, found.span[1]) if tokens.text[i] in ATTRIBUTES), found.span[1])
        file.unit.settled.update(range(stop, found.span[1]))
        after = (tokens.partner(found.name + 1) or found.name) + 1 if decayed else found.name + 1
        parts: list[Part] = [" ", tokens.extent((found.span[0], first))] * (first > found.span[0])
        return [*parts, *[tokens.extent((after, stop))] * (stop > after)], self._alignment(file, (stop, found.span[1]))

    @staticmethod
    def _name(file: SourceFile, found: Declarator) -> str:
        first = found.name
        while file.tokens.at(first - 1) in ("::", "##"):
            first -= 2
        return file.tokens.source_of((first, found.name + 1))

    def _with_named_type(
        self, file: SourceFile, declared: Variables, type_: list[Part]
    ) -> tuple[list[list[Part]], list[Part]]:
        """A type that the declaration defines cannot be a template argument until it has a name."""
        if "{" not in file.tokens.text[slice(*declared.specifiers)]:
            return [], type_
        name = f"{file.tokens.text[declared.declarators[0].name]}_type"
        return [["typedef ", *type_, f" {name}"]], [name]

    def _shared(self, file: SourceFile, variable: Variable, declared: Variables, local: bool) -> None:
        type_, common_alignment = self._type(file, declared)
        statements, type_ = self._with_named_type(file, declared, type_)
        dynamic = "extern" in variable.words
        for found in declared.declarators:
            name, is_array = self._name(file, found), file.tokens.at(found.name + 1) == "["
            shape, alignment = self._shape(file, found, decayed=dynamic and is_array)
            alignment = alignment or common_alignment
            aligned: list[Part] = [", ", alignment] if alignment else []
            value: list[Part] = ["XLATE_LOCAL(", *type_, *shape, *aligned, ")"]
            if dynamic:
                value = [f"{'*' * (not is_array)}xlate::dynamic_local_memory<", *type_, *shape, ">()"]
            kind = "auto *" if dynamic and is_array else "auto &"
            if local:
                statements.append([f"{kind}{name} = ", *value])
            else:
                statements.append([f"static inline {kind}{name}() {{ return ", *value, "; }"])
                self.globals[name] = Global("shared", is_array)
            if local and not dynamic:
                self._capture_by_reference(file, found)
        file.unit.headers.add("sycl/local_memory.h")
        self._replace(file, variable, declared, statements, closed=not local)

    @staticmethod
    def _capture_by_reference(file: SourceFile, found: Declarator) -> None:
        """A lambda reaches a shared variable itself, whatever it captures. It would copy what a reference refers to."""
        tokens, name, function = file.tokens, file.tokens.text[found.name], file.function_at(found.name)
        for index in range(found.name, function.body[1]) if function and function.body else ():
            closer = (
                tokens.partner(index)
                if tokens.text[index] == "[" and tokens.at(index - 1) in ("=", "(", ",", "return")
                else None
            )
            opener = (
                next((p for p in range(closer, len(tokens)) if tokens.text[p] in ("{", ";")), None) if closer else None
            )
            if closer and opener and tokens.text[index + 1 : index + 3] not in (["&", "]"], ["&", ","]):
                used = tokens.text[opener : tokens.partner(opener) or opener]
                if name in used and name not in tokens.text[index:opener]:
                    earlier = any(edit.start == tokens.start[closer] for edit in file.unit.edits)
                    file.unit.insert(tokens.start[closer], _RULE, f"{', ' * (closer > index + 1 or earlier)}&{name}")

    def _device(self, file: SourceFile, variable: Variable, declared: Variables) -> None:
        tokens, words = file.tokens, variable.words
        type_, _ = self._type(
            file, declared, frozenset() if self._has_pointer(file, declared) else frozenset({"const"})
        )
        statements, type_ = self._with_named_type(file, declared, type_)
        for found in declared.declarators:
            name, shape = self._name(file, found), self._shape(file, found)[0]
            pointer = "*" in tokens.text[found.span[0] : found.name]
            constructed = not pointer and not self._constructed.isdisjoint(tokens.text[slice(*declared.specifiers)])
            storage: Storage = "managed" if "__managed__" in words else "object" if constructed else "device"
            self.globals[tokens.text[found.name]] = Global(
                storage, tokens.at(found.name + 1) == "[", tokens.at(declared.specifiers[0] - 1) == ">"
            )
            if any(word in self.globals for word in tokens.text[found.span[1] : found.stop]):
                self._refuse(file, variable, "is initialized from another device variable")
                return
            defines = "extern" not in words or found.initialized
            # Without separate compilation, nvcc keeps each file's device variables to that file.
            private = "static" in words or not (
                self._relocatable or tokens.text[found.name] in self._external or "::" in name
            )
            linkage = "static " if private else "" if defines else "extern "
            value: list[Part] = [*type_, *shape]
            initial, with_value = (
                f"{name.replace('::', '_')}{'##' * bool(file.macro_at(found.name))}_initial",
                defines and (found.initialized or storage != "device"),
            )
            if with_value:
                before, after = (
                    tokens.extent((found.span[0], found.name - 2 * name.count("::") - 2 * name.count("##"))),
                    tokens.extent((found.name + 1, found.stop)),
                )
                statements.append(
                    [
                        "static ",
                        *type_,
                        " ",
                        before,
                        initial,
                        (
                            tokens.end(found.name),
                            max(after[1], tokens.end(found.name))
                            if found.stop > found.name + 1
                            else tokens.end(found.name),
                        ),
                    ]
                )
                value = (
                    [f"decltype({initial})"] if tokens.text[found.name + 1 : found.name + 3] == ["[", "]"] else value
                )
            template = {"device": "device_global", "object": "device_object", "managed": "managed_global"}[storage]
            statements.append([f"{linkage}xlate::{template}<", *value, f"> {name}"])
            if with_value:
                statements.append([f"XLATE_{'MANAGE' if storage == 'managed' else 'INITIALIZE'}({name}, {initial})"])
        file.unit.headers.add("sycl/symbols.h")
        self._replace(file, variable, declared, statements)

    @staticmethod
    def _replace(
        file: SourceFile, variable: Variable, declared: Variables, statements: list[list[Part]], closed: bool = False
    ) -> None:
        """`closed` statements are function definitions, which need no semicolon."""
        separator = (";" * (not closed or "{" in file.tokens.text[slice(*declared.specifiers)])) + file.new_line(
            variable.marker
        )
        parts = [part for statement in statements for part in (separator, *statement)][1:]
        stop = variable.stop + (closed and file.tokens.at(variable.stop) == ";")
        file.unit.replace((declared.specifiers[0], stop), _RULE, *parts)
        file.unit.settled.update(found.name for found in declared.declarators)
        file.unit.families.add("device")
        if variable.marker < declared.specifiers[0]:
            file.unit.replace((variable.marker, variable.marker + 1), _RULE)
            file.unit.settled.add(variable.marker)


def _constructs(name: str, words: list[str]) -> bool:
    """Whether a class has a constructor, or perhaps a default for a member."""
    return "=" in words[1:] or any(words[place : place + 2] == [name, "("] for place in range(len(words)))
