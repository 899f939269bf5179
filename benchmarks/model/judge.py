"""Hold the model's answers against libclang's facts."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clang_facts import FOREIGN, Defined, Facts, Spot, Target

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.calling.graph import calls_of
from xlate.cpp.model.files import Place
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Entity, Function, MacroDefinition, Namespace, Routine
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import is_name, operator_name

FAULTS = ("wrong", "lacking", "missed")
"""A resolved answer that is not clang's; a closed one without clang's target; a function or a call not found."""
_OPERATIONS = ("index", "prefix", "postfix", "binary", "assign")


@dataclass
class Score:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By question and outcome."""
    faults: list[str] = field(default_factory=list)


class Judge:
    def __init__(self, program: Program, facts: Facts, score: Score) -> None:
        self._program, self._facts, self._score = program, facts, score
        self._callees = functools.cache(self._callees_of)

    def run(self) -> None:
        for defined in sorted(self._facts.functions):
            self._function(defined)
        for spot in sorted(self._facts.names):
            self._name(spot)
        for file in self._program.files:
            for node in self._nodes(file):
                self._call(file, node)
        for caller, target in sorted(self._facts.calls):
            if not self._is_built_in(target):
                self._edge(caller, target)

    def _place(self, spot: Spot) -> Place | None:
        """The token that holds a spot. A destructor and an alias template count by their names."""
        file = self._program.files.at(Path(spot[0]))
        if file is None:
            return None
        index = file.tokens.index_at(spot[1] + 1) - 1
        # clang counts a continued line as part of the token after it.
        index += file.tokens.end(index) <= spot[1]
        is_before_name = file.tokens.at(index) in ("~", "using") and is_name(file.tokens.at(index + 1))
        return Place(file, index + 1 if is_before_name else index)

    def _note(self, question: str, outcome: str, spot: Spot, detail: object = "") -> None:
        self._score.counts[question, outcome] += 1
        if outcome in FAULTS:
            place = self._place(spot)
            line = place.file.tokens.position(spot[1])[0] if place else 0
            self._score.faults.append(f"{spot[0]}:{line}: {question}: {outcome}: {detail}")

    def _function(self, defined: Defined) -> None:
        found = [(scope, self._space(function)) for function, scope in self._functions_at(defined)]
        outcome = "right" if (defined.scope, defined.space) in found else "missed"
        self._note("functions", outcome, defined.expanded_at, f"{defined[2:]}, and the model has {found}")

    def _functions_at(self, defined: Defined) -> Iterator[tuple[Function, str]]:
        """The model's functions at the place of one of clang's, each with its scope."""
        if isinstance(function := self._declared_at(defined.spot), Function):
            yield function, "" if function.is_lambda else self._path(self._program.names.home(function))
        for made in self._program.macros.made(defined.name.replace(" ", "")):
            if isinstance(made.entity, Function) and made.place == self._place(defined.expanded_at):
                owner = made.scope.owner
                yield made.entity, self._path(owner if isinstance(owner, Class) else made.scope.path)

    def _declared_at(self, spot: Spot) -> Entity | None:
        place = self._place(spot)
        return self._program.files.outline(place.file).declared_at(place.token) if place else None

    def _path(self, home: Class | tuple[str, ...] | None) -> str:
        names = self._program.names.qualified_name(home).split("::") if isinstance(home, Class) else home or ()
        return "::".join(filter(None, names))

    def _space(self, function: Function) -> str:
        return "kernel" if self._program.spaces.is_kernel(function) else self._program.spaces.of(function)

    def _name(self, spot: Spot) -> None:
        place = self._place(spot)
        is_declaration = spot in self._facts.first
        if place and is_name(text := place.file.tokens.at(place.token)) and not is_declaration:
            # What a template's argument or an implicit call puts at a token is not what the token names.
            targets = {each for each in self._facts.names[spot] if each.name.partition("<")[0] == text}
            if targets:
                self._compare("names", spot, self._program.names.meaning(*place), targets)

    def _nodes(self, file: SourceFile) -> Iterator[Expression]:
        """Those of all functions and macros."""
        macros = (self._program.files.outline(file).definition(macro) for macro in file.macros)
        functions = (each for each in self._program.entities(file, lambda _: True) if isinstance(each, Function))
        routines: list[Routine] = [*macros, *functions]
        for body in map(self._program.body, routines):
            trees = [child for tree in body.member_initializers() for child in tree.children[1:]]
            trees += (tree for statement in body.statements() for tree in body.expressions(statement))
            yield from (node for tree in trees for node in tree.walk())

    def _call(self, file: SourceFile, node: Expression) -> None:
        if node.kind not in ("call", "launch", *_OPERATIONS):
            return
        call, spot = self._program.calls.at(file, node), _spot(file, node.token)
        targets = {each for each in self._facts.names.get(spot, ()) if _is_operator(each, file.tokens.at(node.token))}
        if node.kind in _OPERATIONS:
            end = str(file.path), file.tokens.end(node.token - 1)
            if call and node.kind in ("binary", "assign", "index") and end in self._facts.built_in:
                targets.add(Target(FOREIGN, "a built-in operator"))
            if call is None and all(each.spot == FOREIGN or self._is_generated(each) for each in targets):
                return
        elif call and call.kind == "construct":
            targets = self._facts.constructions.get(_spot(file, node.span[0]), set())
        elif call and not targets:
            text, spot = file.tokens.text[call.token], _spot(file, call.token)
            targets = {each for each in self._facts.names.get(spot, ()) if each.name.partition("<")[0] == text}
            # Such a name is not the callee's: it is a macro for that name, a pointer or an object.
            if any(map(self._is_plain_macro, targets)) or call.receiver is node.children[0]:
                return
        if targets:
            self._compare("calls", spot, call.callees if call else Answer(), targets)

    def _is_built_in(self, target: Target) -> bool:
        """clang declares a function such as `__syncthreads` at the place that first names it."""
        is_named_there = target in self._facts.names.get(target.spot, ())
        return target.name.startswith("__builtin_") or (bool(target.link) and is_named_there)

    def _is_plain_macro(self, target: Target) -> bool:
        """Whether it is a macro without parameters."""
        place = self._place(target.spot)
        macro = place.file.macro_at(place.token) if place else None
        return macro is not None and macro.name == target.name and macro.parameters is None

    def _is_generated(self, target: Target) -> bool:
        """Whether the compiler wrote it, as it does an assignment. clang puts those at the name of the class."""
        return isinstance(self._declared_at(target.spot), Class)

    def _compare(
        self, question: str, spot: Spot, answer: Answer[Entity] | Answer[Routine], targets: set[Target]
    ) -> None:
        absent = [target for target in targets if not any(self._is(each, target) for each in answer.candidates)]
        if answer.is_open:
            outcome = "library" if all(each.spot == FOREIGN or self._is_built_in(each) for each in targets) else "open"
        elif absent:
            outcome = "wrong" if answer.resolved else "lacking"
        else:
            outcome = "resolved" if answer.resolved else "ambiguous"
        self._note(question, outcome, spot, f"clang has {absent}, and the model {answer.candidates[:6]}")

    def _is(self, entity: Entity, target: Target) -> bool:
        """Whether an entity is one of the declarations of a target."""
        if isinstance(entity, Namespace):  # it may be opened anywhere, in libraries and by macros too
            link = self._facts.links.get(target.spot)
            return entity.name == target.name and (link is None or set(entity.path) <= set(link.split("@")))
        place, first = self._place(target.spot), self._facts.first
        if place is None:
            return False
        if place == (entity.file, entity.token):
            return True
        made = self._program.macros.made(target.name)
        if any(each.entity is entity and self._is_in(place, each.place) for each in made):
            return True
        own = _spot(entity.file, entity.token - entity.name.startswith("~"))
        if target.link and _unqualified(self._facts.links.get(own, "")) == _unqualified(target.link):
            return True
        if self._is_same_parameter(entity, self._declared_at(target.spot)):
            return True
        return not first.get(own, set()).isdisjoint(first.get(target.spot, ()))

    def _is_same_parameter(self, one: Entity, other: Entity | None) -> bool:
        """In an instance of a template, clang takes the parameters of the declaration for those of the definition."""
        left, right = one.scope.owner, other.scope.owner if other else None
        if not (isinstance(left, Function) and isinstance(right, Function)) or left is right:
            return False
        same = self._is(left, Target(_spot(right.file, right.token), right.name))
        return same and any(a is one and b is other for a, b in zip(left.parameters, right.parameters, strict=False))

    @staticmethod
    def _is_in(place: Place, use: Place) -> bool:
        """Whether a token is part of the use of a macro."""
        last = use.file.tokens.closer(use.token + 1) or use.token
        return place.file is use.file and use.token <= place.token <= last

    def _edge(self, caller: Spot, target: Target) -> None:
        function = self._declared_at(caller)
        if isinstance(function, Function):
            is_listed = any(self._is(each, target) for each in self._callees(function.other_head or function))
            self._note("graph", "right" if is_listed else "missed", caller, f"{function.name} calls {target}")

    def _callees_of(self, function: Function) -> set[Routine]:
        """All that the model says a function may call itself, or through its macros."""
        found: set[Routine] = set()
        pending: list[Routine] = [function]
        while pending:
            more = {each for call in calls_of(self._program, pending.pop()) for each in call.callees.candidates} - found
            found |= more
            pending += (each for each in more if isinstance(each, MacroDefinition))
        return found


def _spot(file: SourceFile, index: int) -> Spot:
    return str(file.path), file.tokens.start[min(index, len(file.tokens) - 1)]


def _unqualified(link: str) -> str:
    """Without the `const` and `__restrict__` of parameters, which clang notes though the linker ignores them."""
    return re.sub(r"#[1-7](?=.)", "#", link)


def _is_operator(target: Target, symbol: str) -> bool:
    return target.name == operator_name(symbol)
