"""The calls that code makes: written ones, and those of operators, constructors, destructors and conversions."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from xlate.cpp.model.answers import Answer, Memo, any_of
from xlate.cpp.model.files import Place
from xlate.cpp.model.lookup import spelling
from xlate.cpp.model.reading.entities import (
    Alias,
    Class,
    Entity,
    Function,
    MacroDefinition,
    MacroParameter,
    NamespacePath,
    Routine,
    TemplateParameter,
    Variable,
)
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import FUNCTION, Type, classes_of, is_plain
from xlate.cpp.syntax.expressions import Expression, lambda_at
from xlate.cpp.syntax.names import KEYWORDS, is_pasted, operator_name
from xlate.cpp.tokens import Tokens

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

E = TypeVar("E")
Kind = Literal["function", "launch", "pointer", "operator", "construct", "destroy", "convert", "macro", "reference"]
_OPERATIONS = ("index", "prefix", "postfix", "binary", "assign")
_OPEN = Answer[Routine](is_open=True)


class Call(Struct, eq=False):
    """One place where a routine may run.

    - `function`: `f(x)`, `object.f(x)`, or `object(x)` for a lambda or a class with `operator()`.
    - `pointer`: through a pointer to a function. Its callees are open.
    - `macro`: a use of a macro, with or without arguments.
    - `reference`: a function or a lambda as a value. It runs wherever that value is called.
    """

    kind: Kind
    file: SourceFile
    token: int
    """The callee's name, the operator, or the name of the variable that is made or destroyed."""
    callees: Answer[Routine]
    """Definitions, where the program has them. Open also for a library's function, and for a built-in operator."""
    node: Expression | None = None
    """None for what a variable, a member or a base calls without an expression."""
    arguments: Sequence[Expression] = ()
    """For an operator, all of its operands."""
    receiver: Expression | None = None
    variable: Variable | None = None


class Calls:
    def __init__(self, program: Program) -> None:
        self._program, self._files = program, program.files
        self._names, self._types, self._overloads = program.names, program.types, program.overloads
        self._at: dict[Expression, Call | None] = {}
        self._operators: dict[str, list[Function]] = {}
        self._free_operators: dict[tuple[SourceFile, str, int], list[Function]] = {}
        self._routine_names: dict[str, bool] = {}
        self._targets = Memo[tuple[SourceFile, Expression], Entity]()

    def at(self, file: SourceFile, node: Expression) -> Call | None:
        """The call that a node is written as, if it is one. `Lifetimes` has those that it causes besides."""
        if node.kind in _OPERATIONS and not self.has_operators:
            return None
        if node not in self._at:
            self._at[node] = Call("function", file, node.token, _OPEN, node) if node.kind == "call" else None
            self._at[node] = self._call(file, node)
        return self._at[node]

    def named_at(self, file: SourceFile, index: int) -> Call | None:
        """The written call whose callee is the name at a token."""
        nodes = self._files.outline(file).nodes_at(index) if file.is_code(index) else []
        call = self.at(file, nodes[1]) if len(nodes) > 1 and nodes[1].kind == "call" else None
        return call if call and call.token == index else None

    def _call(self, file: SourceFile, node: Expression) -> Call | None:
        if node.kind in ("call", "launch"):
            return self._written(file, node)
        if node.kind in _OPERATIONS:
            return self._operator(file, node)
        if node.kind == "lambda" and isinstance(own := self._files.outline(file).declared_at(node.token), Function):
            return Call("reference", file, node.token, Answer((own,)), node)
        if node.kind not in ("name", "member") or not self.may_name_routine(file, file.tokens.text[node.token]):
            return None
        meaning = self._names.meaning(file, node.token)
        if macros := _only(MacroDefinition, meaning.candidates):
            return Call("macro", file, node.token, Answer(tuple(macros), meaning.is_open), node)
        if functions := _only(Function, meaning.candidates):
            found = dict.fromkeys(defined for each in functions for defined in self._overloads.definitions(each))
            return Call("reference", file, node.token, Answer(tuple(found), meaning.is_open), node)
        return None

    def may_name_routine(self, file: SourceFile, word: str) -> bool:
        """Whether a function or a macro has this name. Most words are ruled out so, without a look-up."""
        if word not in self._routine_names:
            named = [made.entity for made in self._program.macros.made(word)]
            # An outline is not read for a word that nothing calls or declares with parentheses.
            files = self._files.mentioning(word)
            if any(
                word in each.remembered("called", functools.partial(_before_parentheses, each.tokens)) for each in files
            ):
                named += self._names.outer(word)
            is_routine = word == "operator" or word in self._files.macros or bool(_only(Function, named))
            self._routine_names[word] = is_routine
        return self._routine_names[word] or self._files.outline(file).has_function(word)

    @functools.cached_property
    def has_operators(self) -> bool:
        """Whether the program may overload an operator."""
        return bool(self._files.mentioning("operator"))

    def targets(self, file: SourceFile, callee: Expression) -> Answer[Entity]:
        """What a name stands for, through parentheses, macros without arguments, and the parameters of macros."""
        return self._targets.get((file, callee), self._targets_of)

    def _targets_of(self, key: tuple[SourceFile, Expression]) -> Answer[Entity]:
        file, callee = key
        if callee.kind == "group" or (callee.kind == "prefix" and file.tokens.text[callee.token] == "&"):
            return self.targets(file, callee.children[0])
        if callee.kind not in ("name", "member"):
            return Answer(is_open=True)
        if is_pasted(file.tokens, callee.token) and (macro := file.macro_at(callee.token)):
            built = sorted(self._program.pastes.built.get(macro.name, ()))
            named = (each for name in built for each in _only(Function, self._names.outer(name)) if not each.is_dead)
            return Answer(tuple(named), is_open=True)
        meaning = self._names.meaning(file, callee.token)
        found = [Answer[Entity](is_open=meaning.is_open)]
        for entity in meaning.candidates:
            given: Sequence[tuple[SourceFile, tuple[int, int]] | None]
            if isinstance(entity, MacroDefinition) and entity.macro.parameters is None:
                given = [(entity.file, entity.macro.body_span)]
            elif isinstance(entity, MacroParameter):
                given = self._program.macros.arguments(entity) or [None]
            elif isinstance(entity, TemplateParameter) and not entity.is_type:
                arguments = self._program.templates.arguments(entity)
                given = [*arguments.candidates, None] if arguments.is_open else arguments.candidates
            else:
                found.append(Answer((entity,)))
                continue
            for each in given:
                if each is None or each[1][0] >= each[1][1]:
                    found.append(Answer(is_open=True))
                else:
                    found.append(self.targets(each[0], self._files.outline(each[0]).expression(each[1])))
                    # The name of a macro that is passed on gets its parentheses here.
                    passed = self._program.macros.definitions(each[0].tokens.text[each[1][0]])
                    found.append(Answer(tuple(macro for macro in passed if macro.macro.parameters is not None)))
        return any_of(found)

    def _written(self, file: SourceFile, node: Expression) -> Call:
        callee, arguments = node.children[0], node.children[1:]
        receiver = callee.children[0] if callee.kind == "member" else None
        targets = self.targets(file, callee)
        token = callee.token if callee.kind in ("name", "member") else node.token

        def call(kind: Kind, callees: Answer[Routine], receiver: Expression | None = receiver) -> Call:
            return Call(kind, file, token, callees, node, arguments, receiver)

        if callee.kind == "literal" or (callee.kind == "unknown" and file.tokens.at(callee.token) in KEYWORDS):
            return call("function", _OPEN, None)  # `asm(...)`, or its operand `"r"(x)`: no object is called
        macros, functions = _only(MacroDefinition, targets.candidates), _only(Function, targets.candidates)
        if macros and not functions:
            return call("macro", Answer(tuple(macros), targets.is_open))
        functions += [special for each in functions for special in self._overloads.specializations(each)]
        if node.kind == "launch":
            return call("launch", self.choose(file, functions, arguments, is_open=targets.is_open or not functions))
        values = _only(Variable, targets.candidates)
        if not functions and (values or (callee.kind not in ("name", "member") and not targets.candidates)):
            objects = self._types.of_node(file, callee)
            kind: Kind = "pointer" if FUNCTION in objects.candidates else "function"
            return call(kind, self._functors(file, objects, node), callee)
        if not functions and any(isinstance(each, Class | Alias | TemplateParameter) for each in targets.candidates):
            return call("construct", self.constructing(file, self._types.named(file, callee.token), arguments))
        is_open = targets.is_open or bool(values)
        if callee.kind == "name" and callee.span[0] == callee.token and not any(map(self.is_member, functions)):
            more, from_library = self._by_arguments(file, spelling(file, token), arguments)
            functions, is_open = functions + more, is_open or from_library
        if callee.kind == "member" or callee.span[0] == callee.token:
            functions += self._overriders(functions)
        found = self.choose(file, functions, arguments, is_open=is_open)
        return call("function", Answer((*macros, *found.candidates), found.is_open))

    def choose(
        self, file: SourceFile, functions: Sequence[Function], arguments: Sequence[Expression], *, is_open: bool
    ) -> Answer[Routine]:
        """Those of `functions` that a call may run. `is_open` says whether others compete with them."""
        found = self._overloads.fitting(functions, file, arguments)
        if (len(found) > 1 or (found and is_open)) and self._overloads.can_count(file, arguments):
            found, is_exact = self._overloads.best(found, [self._types.of_node(file, each) for each in arguments])
            if is_exact and arguments and not any(each.is_lambda or self.is_member(each) for each in found):
                is_open = False
        if found or is_open:
            return Answer(tuple(found), is_open)
        # The program compiles, so the model has missed something.
        return Answer(tuple(defined for each in functions for defined in self._overloads.definitions(each)), True)

    def is_member(self, function: Function) -> bool:
        return isinstance(self._names.home(function), Class)

    def _by_arguments(
        self, file: SourceFile, name: str, arguments: Sequence[Expression]
    ) -> tuple[list[Function], bool]:
        """The functions in the namespaces of the arguments' types, and whether a library's may be among them."""
        live = (each for each in _only(Function, self._names.outer(name)) if not each.is_dead) if arguments else ()
        named = [each for each in live if not self.is_member(each) and self._files.are_together(each.file, file)]
        if not named:
            return [], False
        place = Place(file, arguments[0].span[0])
        seen = set(self._names.look_up(name, place).candidates)
        unseen = [each for each in named if each not in seen]
        if not unseen and not self._program.is_library_name(name):
            return [], False
        types = any_of(self._types.of_node(file, each) for each in arguments)
        foreign = any(each.entity is None and self._program.is_library_name(each.name) for each in types.candidates)
        spaces: set[NamespacePath] = {()} if foreign else set()
        for each in types.candidates:
            if isinstance(each.entity, Class):
                spaces.update(base.scope.path for base in self._types.ancestors(each.entity).candidates)
        may_be_any = types.is_open or any(each.has_arguments for each in types.candidates)
        scopes = self._files.outline(file).scope_at(place.token).outward()
        generic = any(scope.kind in ("template", "macro") for scope in scopes)
        found = [
            each
            for each in unseen
            if (may_be_any or self._names.home(each) in spaces)
            and (generic or "friend" in each.words or self._files.precedes(Place(each.file, each.token), place))
        ]
        return found, foreign and self._program.is_library_name(name)

    def _overriders(self, functions: Iterable[Function]) -> list[Function]:
        found = []
        for function in functions:
            home = self._names.home(function)
            if isinstance(home, Class) and self.is_virtual(function):
                for other in _only(Function, self._names.outer(function.name)):
                    derived = self._names.home(other)
                    if isinstance(derived, Class) and home in self._types.ancestors(derived).candidates[1:]:
                        found.append(other)
        return found

    def is_virtual(self, function: Function) -> bool:
        """Whether it, or a function of its name in a base, is declared `virtual`."""
        home = self._names.home(function)
        if not isinstance(home, Class) or not self._has_virtual:
            return False
        same = (self._names.declared_in(each, function.name) for each in self._types.ancestors(home).candidates)
        return any("virtual" in each.words for group in same for each in _only(Function, group))

    @functools.cached_property
    def _has_virtual(self) -> bool:
        return bool(self._files.mentioning("virtual"))

    def _functors(self, file: SourceFile, objects: Answer[Type], node: Expression) -> Answer[Routine]:
        """What a call of an object runs. For one of an unknown type, that is any lambda or `operator()` that fits."""
        arguments = node.children[1:]
        no_lambdas = tuple(each for each in objects.candidates if not isinstance(each.entity, Function))
        others = Answer(no_lambdas, objects.is_open)
        found = _only(Function, self._types.members(others, "operator()", Place(file, node.token)).candidates)
        found += _only(Function, (each.entity for each in objects.candidates))
        is_open = objects.is_open or any(each.entity is None for each in objects.candidates)
        if is_open and not is_plain(objects):
            found += [each for each in self._lambdas if self._files.are_together(each.file, file)]
        return self.choose(file, found + self._overriders(found), arguments, is_open=is_open or not found)

    @functools.cached_property
    def _lambdas(self) -> list[Function]:
        found = []
        for file in self._files:
            tokens, outline = file.tokens, self._files.outline(file)
            openers = (index for index in tokens.find_all("[") if lambda_at(tokens, index, len(tokens), outline.roles))
            found += _only(Function, map(outline.declared_at, openers))
        return [each for each in found if each.is_lambda and not each.is_dead]

    def _operator(self, file: SourceFile, node: Expression) -> Call | None:
        name = operator_name(file.tokens.at(node.token))
        if not self._operators_named(name) or self._is_dereference(file, node):
            return None
        types = [self._types.of_node(file, each) for each in node.children]
        if all(map(_is_built_in, types)):
            return None
        count = len(types) + 1 if node.kind == "postfix" else len(types)
        members: list[Function] = []
        if not _is_built_in(types[0]):
            declared = _only(Function, self._types.members(types[0], name, Place(file, node.token)).candidates)
            members = self._overloads.best(self._taking(declared, count - 1), types[1:])[0]
        free, is_exact = self._overloads.best(self._free(file, name, count), types)
        found = list(dict.fromkeys([*members, *free]))
        if not found:
            return None
        is_closed = is_exact or self._needs_own_operator(name, types, found)
        return Call("operator", file, node.token, Answer(tuple(found), not is_closed), node, node.children)

    def _is_dereference(self, file: SourceFile, node: Expression) -> bool:
        """Whether it is `p[i]` or `*p` of what is declared as a pointer or an array, be that of an unknown type."""
        reads = node.kind == "index" or (node.kind == "prefix" and file.tokens.text[node.token] == "*")
        return reads and self._names_pointer(file, node.children[0])

    def _names_pointer(self, file: SourceFile, node: Expression) -> bool:
        variable = self._names.meaning(file, node.token).resolved if node.kind == "name" else None
        return isinstance(variable, Variable) and variable.declarator.pointers + variable.declarator.dimensions > 0

    def arrow(self, file: SourceFile, member: Expression) -> Call | None:
        """The call of `operator->` in `object->name`, if the object may be of a class that has one."""
        operand, name = member.children[0], "operator->"
        if file.tokens.at(operand.span[1]) != "->" or not self.has_operators or not self._operators_named(name):
            return None
        types = self._types.of_node(file, operand)
        if _is_built_in(types) or self._names_pointer(file, operand):
            return None
        found = self._types.members(types, name, Place(file, member.token))
        callees = Answer[Routine](tuple(self._taking(_only(Function, found.candidates), 0)), found.is_open)
        return Call("operator", file, operand.span[1], callees, member, (operand,)) if callees.candidates else None

    def _needs_own_operator(self, name: str, types: list[Answer[Type]], found: list[Function]) -> bool:
        """Whether neither the language nor a library has an operator for these operands."""
        if name in ("operator=", "operator&", "operator,") or types[0].is_open:
            return False
        operands = any_of(types)
        if all(each.is_vector or each.is_number for each in operands.candidates) and not operands.is_open:
            has_vector = any(each.resolved and each.resolved.is_vector for each in types)
            return has_vector and not any(each.is_template for each in found)
        own = classes_of(types[0])
        converts = any(each.keyword == "enum" or self._overloads.has_member(each, "operator") for each in own)
        inherits = any(self._types.ancestors(each).is_open for each in own)
        return len(own) == len(types[0].candidates) and not converts and not inherits

    def _taking(self, functions: Iterable[Function], count: int) -> list[Function]:
        """The definitions of those with so many parameters."""
        defined = (definition for each in functions for definition in self._overloads.definitions(each))
        return [each for each in defined if len(each.parameters) == count]

    def _free(self, file: SourceFile, name: str, count: int) -> list[Function]:
        """The operators that are no members, and that a file may see."""
        if (file, name, count) not in self._free_operators:
            free = (each for each in self._operators_named(name) if not self.is_member(each))
            near = (each for each in free if self._files.are_together(each.file, file))
            self._free_operators[file, name, count] = self._taking(near, count)
        return self._free_operators[file, name, count]

    def _operators_named(self, name: str) -> list[Function]:
        if name not in self._operators:
            found = [*self._names.outer(name), *(made.entity for made in self._program.macros.made(name))]
            found += [each for each in self._local_operators if each.name == name]
            self._operators[name] = [each for each in dict.fromkeys(_only(Function, found)) if not each.is_dead]
        return self._operators[name]

    @functools.cached_property
    def _local_operators(self) -> list[Entity]:
        """Those of classes inside functions."""
        declared = (self._files.outline(file).declared_at(index) for file, index in self._files.occurrences("operator"))
        return [each for each in declared if each and each.scope.routine]

    def constructing(self, file: SourceFile, types: Answer[Type], arguments: Sequence[Expression]) -> Answer[Routine]:
        """The constructors that make an object of these types. Open if the compiler's own may do it."""
        found = [each for cls in classes_of(types) for each in self._overloads.constructors(cls)]
        may_copy = len(arguments) == 1 and not is_plain(self._types.of_node(file, arguments[0]))
        is_own = not types.is_open and len(classes_of(types)) == len(types.candidates)
        is_own &= all(self._overloads.constructors(cls) for cls in classes_of(types))
        return self.choose(file, found, arguments, is_open=may_copy or not is_own)


def _before_parentheses(tokens: Tokens) -> set[str]:
    """The words that stand as in `word(` or `(word)(`."""
    return {tokens.at(index - 1 - (tokens.at(index - 1) == ")")) for index in tokens.find_all("(")}


def _is_built_in(types: Answer[Type]) -> bool:
    return not types.is_open and all(each.pointers or each.is_number for each in types.candidates)


def _only(kind: type[E], entities: Iterable[object]) -> list[E]:
    return [each for each in entities if isinstance(each, kind)]
