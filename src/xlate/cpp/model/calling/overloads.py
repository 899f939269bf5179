"""Tell apart the functions of one name: which declarations are the same function, and which fit a call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.lookup import Home
from xlate.cpp.model.reading.entities import Class, Function, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import FUNCTION, NUMBER, PLAIN, Type, classes_of
from xlate.cpp.syntax.expressions import Expression

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program


class Overloads:
    def __init__(self, program: Program) -> None:
        self._program, self._names, self._types = program, program.names, program.types
        self._declarations: dict[Function, list[Function]] = {}
        self._families: dict[str, dict[Home, list[Function]]] = {}
        self._definitions: dict[Function, list[Function]] = {}
        self._least: dict[Function, int] = {}
        self._constructors: dict[Class, list[Function]] = {}
        self._best: dict[tuple[tuple[Function, ...], tuple[Answer[Type], ...]], tuple[list[Function], bool]] = {}

    def declarations(self, function: Function) -> list[Function]:
        """All live declarations of a function, its definitions among them."""
        if function not in self._declarations:
            self._declarations[function] = [function]
            home = self._names.home(function)
            families = self._by_home(function.name)
            # One that is declared inside a function repeats one of a namespace.
            is_local = home is None and not function.is_defined
            named = [each for family in families.values() for each in family] if is_local else families.get(home, [])
            others = [each for each in named if each is not function and self._may_repeat(function, each)]
            same = [each for each in others if self._spelling(each) == self._spelling(function)]
            self._declarations[function] += same or [each for each in others if self._agree(function, each)]
        return self._declarations[function]

    def _by_home(self, name: str) -> dict[Home, list[Function]]:
        """The live functions of a name in each class and namespace."""
        if name not in self._families:
            families: dict[Home, list[Function]] = {}
            for each in self._names.outer(name) if name else ():
                if isinstance(each, Function) and not each.is_dead:
                    families.setdefault(self._names.home(each), []).append(each)
            self._families[name] = families
        return self._families[name]

    def specializations(self, function: Function) -> list[Function]:
        """The explicit ones that may run in a template's place. They may come after the code that calls it."""
        home = self._names.home(function)
        if not function.template and not (isinstance(home, Class) and home.template):
            return []
        family = self._by_home(function.name).get(home, ())
        return [each for each in family if each.is_specialization and len(each.parameters) == len(function.parameters)]

    def _may_repeat(self, one: Function, other: Function) -> bool:
        if len(one.parameters) != len(other.parameters) or (one.is_defined and other.is_defined):
            return False
        if ("const" in one.signature.words) != ("const" in other.signature.words):
            return False
        if isinstance(self._names.home(one), Class):
            return one.is_qualified or other.is_qualified
        is_private = "static" in one.words or "static" in other.words
        together = not is_private or self._program.files.are_together(one.file, other.file)
        return together and len(one.template) == len(other.template)

    @staticmethod
    def _spelling(function: Function) -> list[tuple[list[str], int, bool]]:
        """The types of the parameters as they are written, with a template's parameters by their positions."""
        tokens, positions = function.file.tokens, {each.name: str(each.position) for each in function.template}
        return [
            (
                [positions.get(word, word) for word in tokens.text[slice(*each.declaration.type or (0, 0))]],
                each.declarator.pointers + each.declarator.dimensions,
                each.declarator.is_reference,
            )
            for each in function.parameters
        ]

    def _agree(self, one: Function, other: Function) -> bool:
        """Whether a declaration and a definition may have the same parameters, though they spell them differently."""
        if one.is_defined == other.is_defined:
            return False
        for left, right in zip(one.parameters, other.parameters, strict=True):
            if one.is_template or other.is_template:
                if left.declarator.pointers != right.declarator.pointers:
                    return False
                continue
            types = self._types.of(left), self._types.of(right)
            if not (types[0].is_open or types[1].is_open or set(types[0].candidates) & set(types[1].candidates)):
                return False
        return True

    def definitions(self, function: Function) -> list[Function]:
        """The bodies that a declaration stands for: several under `#if`. The declaration itself if it has none."""
        if function.is_defined or function.other_head:
            return [function.other_head or function]
        if function not in self._definitions:
            found = [each for each in self.declarations(function) if each.is_defined]
            near = [each for each in found if self._program.files.are_together(each.file, function.file)]
            first = min(self.declarations(function), key=lambda each: (each.file.path, each.token))
            self._definitions[function] = near or found or [first]
        return self._definitions[function]

    def can_count(self, file: SourceFile, arguments: Sequence[Expression]) -> bool:
        """Whether a call has as many arguments as it seems to: no pack, macro or `#if` adds or takes any."""
        if not arguments:
            return True
        first, stop = arguments[0].span[0], arguments[-1].span[1]
        if any(each.kind == "unknown" for each in arguments) or file.tokens.directives_in((first - 4, stop + 1)):
            return False
        heads = [file.tokens.at(each.span[0]) for each in arguments]
        tails = [file.tokens.at(each.span[1] - 1) for each in arguments]
        lists = (macro.body for word in heads for _, macro in self._program.files.macros.get(word, ()))
        is_list = any("," in body or not body for body in lists)
        splits_template = "<" in file.tokens.text[first:stop] and any(each.kind == "binary" for each in arguments[1:])
        is_split = splits_template and ">" in file.tokens.text[first:stop]
        return not (is_list or is_split or "..." in tails or "__VA_ARGS__" in tails)

    def takes(self, function: Function, count: int) -> bool:
        """Whether a function can be called with so many arguments."""
        if function.is_variadic:
            return True
        if function not in self._least:
            defaults = (sum(p.initializer is not None for p in each.parameters) for each in self.declarations(function))
            self._least[function] = len(function.parameters) - max(defaults)
        return self._least[function] <= count <= len(function.parameters)

    def fitting(
        self, functions: Iterable[Function], file: SourceFile, arguments: Sequence[Expression]
    ) -> list[Function]:
        """The definitions of those functions that a call with these arguments may choose."""
        found = list(dict.fromkeys(defined for each in functions for defined in self.definitions(each)))
        if not self.can_count(file, arguments):
            return found
        return [each for each in found if self.takes(each, len(arguments))]

    def best(self, functions: Sequence[Function], types: Sequence[Answer[Type]]) -> tuple[list[Function], bool]:
        """Those that arguments of these types leave, and whether one of them fits exactly."""
        key = tuple(functions), tuple(types)
        if key not in self._best:
            found = [each for each in functions if self._is_viable(each, types)]
            exact = [each for each in found if self._is_exact(each, types)]
            if any(each.file.branches(each.token) for each in exact):
                exact = []
            decided = set(map(self._rivals, exact))
            beaten = {
                each for each in found if self._rivals(each) in decided and not (each.is_template or each.is_variadic)
            }
            self._best[key] = [each for each in found if each in exact or each not in beaten], bool(exact)
        return self._best[key]

    def _is_viable(self, function: Function, types: Sequence[Answer[Type]]) -> bool:
        return function.is_variadic or not any(map(self.cannot_take, function.parameters, types))

    def _rivals(self, function: Function) -> Class | Function | None:
        """What the functions that compete for a call share. Lambdas, and members of two classes, never do."""
        home = self._names.home(function)
        return function if function.is_lambda else home if isinstance(home, Class) else None

    def _is_exact(self, function: Function, types: Sequence[Answer[Type]]) -> bool:
        if function.is_template or function.is_variadic or len(types) > len(function.parameters):
            return False
        if any(scope.kind == "template" for scope in function.inner.outward()):
            return False
        for parameter, given in zip(function.parameters, types, strict=False):
            # What `const` or a temporary would rule out is not known, so such a parameter proves nothing.
            may_refuse = parameter.declarator.is_reference and "const" not in parameter.words
            if may_refuse or given.resolved in (None, PLAIN, NUMBER, FUNCTION) or self._types.of(parameter) != given:
                return False
            exact = given.candidates[0]
            if exact.has_arguments or (exact.pointers and "const" not in parameter.words):
                return False
        return True

    def cannot_take(self, parameter: Variable, given: Answer[Type]) -> bool:
        """Whether no conversion leads from an argument to a parameter."""
        if given.is_open or self._is_generic(parameter):
            return False
        wanted = self._types.of(parameter)
        if self.is_deduced(parameter) and all(each.is_number for each in given.candidates) and classes_of(wanted):
            return not wanted.is_open
        return not wanted.is_open and not any(self._converts(a, b) for a in given.candidates for b in wanted.candidates)

    @staticmethod
    def is_deduced(parameter: Variable) -> bool:
        """Whether an operator's parameter is like `T` or `Tile<T>`, and so takes its argument with no conversion."""
        function, words = (
            parameter.scope.owner,
            parameter.file.tokens.text[slice(*parameter.declaration.type or (0, 0))],
        )
        if not isinstance(function, Function) or not function.name.startswith("operator") or "::" in words:
            return False
        return any(each.name in words for each in function.template)

    @staticmethod
    def _is_generic(parameter: Variable) -> bool:
        """Whether the type is deduced from the argument, or is given with the template."""
        words = parameter.file.tokens.text[slice(*parameter.declaration.type or (0, 0))]
        templates = (scope for scope in parameter.scope.outward() if scope.kind in ("template", "macro"))
        return not words or "auto" in words or any(words[0] in scope.names for scope in templates)

    def _converts(self, given: Type, wanted: Type) -> bool:
        source, target = given.entity, wanted.entity
        if isinstance(source, Class) and not given.pointers and self.has_member(source, "operator"):
            return True
        if isinstance(target, Class) and target.keyword != "enum" and not wanted.pointers and self.converting(target):
            return True
        if isinstance(target, Class):
            if not isinstance(source, Class):
                may_be_null = given in (PLAIN, NUMBER) and wanted.pointers > 0
                return given.has_arguments or may_be_null or (given == PLAIN and target.keyword == "enum")
            bases = self._types.ancestors(source)
            is_related = bases.is_open or any(each.name == target.name for each in bases.candidates)
            return is_related and given.pointers == wanted.pointers
        if isinstance(source, Class) and source.keyword != "enum" and not given.pointers:
            return wanted.has_arguments or (not wanted.is_number and self._types.ancestors(source).is_open)
        if given.is_number and wanted.pointers:
            return given == NUMBER  # which may be 0
        if (given.is_vector or given.is_number) and (wanted.is_vector or wanted.is_number):
            return given == wanted or (given.is_number and wanted.is_number)
        return not (wanted.is_number and wanted.name != "bool" and given.pointers)

    def has_member(self, cls: Class, name: str) -> bool:
        """Whether a class or a base of it declares a name."""
        return any(self._names.declared_in(each, name) for each in self._types.ancestors(cls).candidates)

    def constructors(self, cls: Class) -> list[Function]:
        """Those that are written in the class, or that `using Base::Base` brings."""
        if cls not in self._constructors:
            bases = self._types.ancestors(cls).candidates[1:]
            classes = [cls, *(base for base in bases if self._names.declared_in(cls, base.name))]
            found = (each for own in classes for each in self._names.declared_in(own, own.name, constructors=True))
            self._constructors[cls] = [each for each in found if isinstance(each, Function) and not each.is_dead]
        return self._constructors[cls]

    def converting(self, cls: Class) -> list[Function]:
        """The constructors that may turn one value into the class unasked, those that copy it too."""
        return [each for each in self.constructors(cls) if "explicit" not in each.words and self.takes(each, 1)]
