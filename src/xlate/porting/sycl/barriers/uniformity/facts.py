"""Which values may differ between the threads of a block, and which statements only some of them may reach.

A variable varies if it is ever given something that does, or is given anything under a condition that does. What is
read from one place in memory is the same for all. Where the model leaves doubt, the answer is that it varies.

These are the facts in the graph. Each is a tuple of one of these words and its subject.

| Fact | Says that threads may differ in |
|---|---|
| `value` | a variable, a macro's parameter, or the object of a member function |
| `written` | what is written to a `Place` |
| `result` | what a routine gives back |
| `reaches` | whether they reach a statement, having entered its routine together |
| `splits` | their way through a branch or loop |
| `jumps` | whether they take a jump; or any jump out of a routine |
| `enters` | whether they call a routine |
| `inputs` | the arguments of a call |
| `skips` | whether a `&&`, `||` or `?:` lets them make a call |
| `made` | what the initializers of a class's members give |
"""

from collections.abc import Iterable, Iterator, Sequence

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Class, Entity, Function, MacroDefinition, Routine, Variable
from xlate.cpp.model.types import classes_of, with_pointers
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement, header_parts
from xlate.porting.sycl.barriers.code import Code, DeviceCode, Jump, called_value
from xlate.porting.sycl.barriers.sites import VOTES
from xlate.porting.sycl.barriers.uniformity import sources
from xlate.porting.sycl.barriers.uniformity.flow import ALWAYS, CAPTURED, INTO_CALLEE, OUT_OF_CALLEE, Fact, Flow
from xlate.porting.sycl.barriers.uniformity.places import (
    DEEPEST,
    Place,
    Places,
    is_private,
    is_reference,
    leads_further,
    operands,
    paired,
    shifted,
)


class Uniformity:
    def __init__(self, device: DeviceCode, asked: Sequence[Routine], is_exported: set[Routine]) -> None:
        """It answers for the routines `asked`. Those that `is_exported` has have callers that are not known."""
        self.device, self.flow, self.is_exported = device, Flow(), is_exported
        self._readers: dict[Routine, _Reader] = {}
        self._pending = device.reaching(asked)
        self.classes: set[Class] = set()
        """Those whose initializers have been read."""
        self.gates: set[Fact] = set()
        """The facts that have been given their edge to other routines."""
        while self._pending:
            routine = self._pending.pop()
            if routine not in self._readers:
                self._readers[routine] = _Reader(self, device.of(routine))
                self._readers[routine].read()

    def need(self, routine: Routine) -> None:
        """The host gives all threads the same values, so its code is not read."""
        if self.device.program.spaces.may_run_on_device(routine):
            self._pending.append(routine)

    def varies(self, code: Code, node: Expression) -> bool:
        return any(map(self.flow.holds, self._readers[code.routine].reads(node)))

    def is_divergent(self, statement: Statement) -> bool:
        """Whether only some of the threads that enter a routine may reach a statement."""
        return self.flow.holds(("reaches", statement))

    def splits(self, statement: Statement) -> bool:
        """Whether threads that reach a branch or loop together may go through it differently."""
        return self.flow.holds(("splits", statement))

    def is_uneven(self, jump: Jump) -> bool:
        """Whether only some threads may take it."""
        return self.flow.holds(("jumps", jump.statement))


class _Reader:
    """Adds what one routine says to the graph."""

    def __init__(self, whole: Uniformity, code: Code) -> None:
        self._whole, self._flow, self._code, self._places = whole, whole.flow, code, Places(code)
        self._program, self._routine, self._tokens = code.program, code.routine, code.tokens
        self._counters: dict[Entity, list[Statement]] = {}
        """The loops in which a variable starts a new life, as in `for (i = 0; ...)`. Inner ones come last."""
        self._seen: set[Entity] = set()

    def read(self) -> None:
        code, routine = self._code, self._routine
        for statement in code.body.statements():
            self._note_counter(statement)
        self._flow.add(("value", routine), [("written", Place(routine, 1))])
        if isinstance(routine, Function):
            self._function(routine)
        self._statement(code.block)
        for jump in code.jumps(code.block):
            self._flow.add(("jumps", routine), [("jumps", jump.statement)])
        self._flow.add(("result", routine), [("jumps", routine)])

    def _function(self, function: Function) -> None:
        flow, code, whole = self._flow, self._code, self._whole
        has_callers = function in whole.device.callers and function not in whole.is_exported
        if not (has_callers or self._program.spaces.is_kernel(function)):
            for fact in [("value", function), *(("value", each) for each in function.parameters)]:
                flow.add(fact, [ALWAYS], INTO_CALLEE)
        for declaration in self._program.overloads.declarations(function):
            for own, declared in zip(function.parameters, declaration.parameters, strict=False):
                flow.add(("value", own), self._default(declared))
        for capture in function.inner.entities() if function.is_lambda else ():
            if isinstance(capture, Variable) and capture.kind == "local":
                flow.add(("value", capture), self._default(capture, binds=True), CAPTURED)
        home = self._program.names.home(function)
        if function.is_constructor and isinstance(home, Class):
            this = Place(function, 1)
            flow.add(("result", function), [("written", this)])
            flow.add(("written", this), self._made([home]))
            for node in code.body.member_initializers():
                member = (
                    self._program.names.meaning(code.file, node.children[0].token).resolved if node.children else None
                )
                held = [place for child in node.children[1:] for place in self._places.of(child)]
                self._alias(
                    [this], shifted(held, -1) if isinstance(member, Variable) and is_reference(member) else held
                )
                flow.add(("written", this), self._results(code.calls_of(node), None))
                for child in node.children[1:]:
                    flow.add(("written", this), self.reads(child))
                    self._effects(child, code.block)
                for call in code.calls_of(node):
                    self._call(call, code.block)
        for call in code.calls_of(None):
            self._call(call, code.block)
            flow.add(("written", Place(function, 1)), self._results([call], None))

    def _default(self, variable: Variable, *, binds: bool = False) -> list[Fact]:
        """What an initializer gives that stands outside the body: of a parameter, a capture or a member."""
        tree = self._program.files.outline(variable.file).initializer(variable)
        if tree is None:
            return []
        if variable.file is not self._code.file:
            return [] if tree.kind == "literal" else [ALWAYS]
        if binds:
            self._bind(variable, self._places.of(tree))
        self._code.include(tree)
        for node in tree.walk():
            for call in self._code.calls_of(node):
                self._call(call, self._code.block)
        return list(self.reads(tree))

    def _made(self, classes: Iterable[Class]) -> list[Fact]:
        program, found = self._program, list[Fact]()
        for cls in classes:
            found.append(("made", cls))
            if cls not in self._whole.classes:
                self._whole.classes.add(cls)
                self._flow.add(("made", cls), self._made(program.types.bases(cls).candidates))
                for member in program.lifetimes.data_members(cls):
                    self._flow.add(("made", cls), [*self._default(member), *self._made(self._classes(member))])
        return found

    def _classes(self, variable: Variable) -> list[Class]:
        if not self._program.files.mentioning("struct") and not self._program.files.mentioning("class"):
            return []
        return classes_of(with_pointers(self._program.types.of(variable), -variable.declarator.dimensions))

    def _note_counter(self, loop: Statement) -> None:
        if loop.kind != "for" or self._code.body.declared_by(loop):
            return
        text, (first, stop) = self._tokens.text, header_parts(self._tokens, loop)[0]
        if text[first + 1] == "=" and text[first] not in text[first + 1 : stop]:
            counter = self._program.names.meaning(self._code.file, first).resolved
            if counter and is_private(counter) and not is_reference(counter) and self._is_own(counter):
                self._flow.add(self._life(counter, first), [("value", counter, loop)])
                self._flow.add(("value", counter, loop), [("written", Place(counter, 0))])
                self._counters.setdefault(counter, []).append(loop)

    def _life(self, variable: Entity, index: int) -> Fact:
        loops = reversed(self._counters.get(variable, ()))
        loop = next((each for each in loops if each.first <= index <= each.last), None)
        return ("value", variable, loop) if loop else ("value", variable)

    def _is_own(self, holder: Entity) -> bool:
        return holder is self._routine or (is_private(holder) and holder.scope.routine is self._routine)

    def _statement(self, statement: Statement) -> None:
        flow, code, word = self._flow, self._code, self._code.word(statement)
        reaches, splits = ("reaches", statement), ("splits", statement)
        trees = code.body.expressions(statement)
        if statement.kind == "simple":
            self._simple(statement, word, trees)
        elif statement.kind != "block" and not code.is_constant_branch(statement):
            first, stop = code.condition(statement) if statement.head != (0, 0) else statement.span
            for tree in trees:
                flow.add(splits, self.reads(tree) if first <= tree.span[0] < stop else ())
            if code.is_loop(statement) or statement.kind == "switch":
                flow.add(splits, [("jumps", jump.statement) for jump in code.jumps(statement.children[0])])
            if code.is_macro and any(each.kind == "unknown" for each in statement.walk()):  # it governs what follows
                flow.add(("result", self._routine), [splits])
        for variable in code.body.declared_by(statement):
            self._declaration(variable, statement)
        for tree in trees:
            self._effects(tree, statement)
        for child in code.inside(statement):
            flow.add(("reaches", child), [reaches, splits])
            self._statement(child)

    def _simple(self, statement: Statement, word: str, trees: Sequence[Expression]) -> None:
        flow, code, routine = self._flow, self._code, self._routine
        use = code.macro_use(statement)
        if word in ("return", "break", "continue", "goto") or use:
            flow.add(("jumps", statement), [("reaches", statement)])
        for macro in use.callees.candidates if use else ():
            flow.add(("jumps", statement), [("jumps", macro)], OUT_OF_CALLEE)
            flow.add_if(("jumps", macro), ("jumps", statement), ("inputs", use))
        if word == "goto":
            flow.add(("splits", code.block), [("jumps", statement)])
        is_value = code.is_macro and statement.last == code.block.last and not code.body.declared_by(statement)
        for tree in trees if word == "return" or is_value else ():
            flow.add(("result", routine), self.reads(tree))
            if is_value:  # the macro stands for this, as a reference would
                self._alias([Place(routine, 0)], shifted(self._places.of(tree), -1))
        if statement in code.body.inner_blocks:  # the macro that takes these blocks decides who runs them
            flow.add(("splits", statement), [fact for tree in trees for fact in self.reads(tree)])

    def _declaration(self, variable: Variable, statement: Statement) -> None:
        code, places = self._code, self._places
        calls = code.calls_of(variable)
        for call in calls:
            self._call(call, statement)
        if not is_private(variable):
            return
        items = [code.body.expression(variable.range)] if variable.range else code.initial_values(variable)
        classes = [] if variable.declarator.is_reference else self._classes(variable)
        facts = [fact for item in items for fact in self.reads(item)]
        self._flow.add(("value", variable), [*facts, *self._results(calls, None), *self._made(classes)])
        held = places.of_items(classes, items)
        held += [place for call in calls if call.kind == "construct" for place in places.of_result(call)]
        self._bind(variable, held + shifted(held, 1) if variable.range else held)
        if parameter := self._program.macros.parameter_at(code.file, variable.token):  # the macro's user names it
            self._flow.add(("value", parameter), [("value", variable)])
            self._flow.add(("value", variable), [("written", Place(parameter, 1))])

    def _bind(self, variable: Variable, held: list[Place]) -> None:
        self._alias([Place(variable, 0)], shifted(held, -1) if variable.declarator.is_reference else held)

    def _alias(self, holders: Sequence[Place], held: Sequence[Place]) -> None:
        """What is written through `holders` is written through what they were given."""
        held = list(filter(leads_further, held))
        for holder in holders:
            for place in held:
                for through, reached in _levels(holder, place):
                    self._write(reached, [("written", through)])

    def _write(self, place: Place, facts: Iterable[Fact]) -> None:
        if self._is_own(place.holder) or isinstance(place.holder, MacroDefinition):
            self._flow.add(("written", place), facts)
        else:
            self._flow.add(("written", place), facts, CAPTURED)
        if place.holder not in self._seen:
            self._seen.add(place.holder)
            depth = int(is_reference(place.holder))
            self._flow.add(("value", place.holder), [("written", Place(place.holder, each)) for each in {0, depth}])

    def _assign(self, target: Expression, places: Sequence[Place], facts: list[Fact], statement: Statement) -> None:
        for place in (each for each in places if each.depth >= 0):
            causes = [*facts, *self._control(statement, place)]
            if target.kind == "name" and not place.depth and self._is_own(place.holder):
                self._flow.add(self._life(place.holder, target.token), causes)
            else:
                self._write(place, causes)

    def _control(self, statement: Statement, place: Place) -> list[Fact]:
        """What may keep some of the threads that have a place from a statement which writes to it."""
        routine, holder = self._routine, place.holder
        if not place.depth and self._is_own(holder):
            return _splits_within(self._code, statement, holder)
        found: list[Fact] = [("reaches", statement), ("splits", statement), ("jumps", routine)]
        callers = self._whole.device.callers.get(routine, [])
        is_nearby = callers and all(caller is holder.scope.routine for caller, _ in callers)
        if place.depth or not is_nearby:
            return [*found, ("enters", routine)]
        for caller, call in callers:  # a lambda or a macro that is used only where the variable is declared
            code = self._whole.device.of(caller)
            found += [("skips", call), *_splits_within(code, code.body.statement_at(call.token), holder)]
        return found

    def _effects(self, tree: Expression, statement: Statement) -> None:
        """The assignments and calls in an expression."""
        pending: list[tuple[Expression, list[Fact]]] = [(tree, [])]
        while pending:
            node, conditions = pending.pop()
            symbol, children = self._tokens.at(node.token), node.children
            if node.kind == "assign" or (symbol in ("++", "--") and children):
                targets = self._places.of(children[0])
                self._assign(children[0], targets, [*self.reads(node), *conditions] if targets else [], statement)
                self._alias(targets, self._places.of(children[1]) if targets and children[1:] else [])
            elif node.kind == "call" and self._tokens.at(children[0].token)[:2] in ('"=', '"+'):  # inline PTX
                for output in children[1:]:
                    self._assign(output, self._places.of(output), [ALWAYS], statement)
            for call in self._code.calls_of(node):
                self._call(call, statement, conditions)
            pending += ((child, conditions) for child in children[:1])
            if node.kind == "conditional" or (node.kind == "binary" and symbol in ("&&", "||", "and", "or")):
                self._flow.add(("splits", node), [*self.reads(children[0]), *conditions])
                conditions = [("splits", node)]
            pending += ((child, conditions) for child in children[1:])

    def _call(self, call: Call, statement: Statement, conditions: Sequence[Fact] = ()) -> None:
        flow, callees = self._flow, self._code.device.callees(call)
        control = [("reaches", statement), ("splits", statement), *conditions]
        if call.kind == "reference":
            for callee in call.callees.candidates:
                self._whole.need(callee)
        elif call.kind in ("function", "pointer") and not callees and call.node:
            self._library_call(call, call.node, statement, conditions)
        if not callees:
            return
        given = [*filter(None, [call.receiver]), *call.arguments]
        flow.add(("skips", call), conditions)
        values = {node: list(dict.fromkeys(self.reads(node))) for node in given}
        flow.add(("inputs", call), [*conditions, *(fact for facts in values.values() for fact in facts)])
        for argument in call.arguments:
            for function in self._code.device.closures.given(call.file, argument):
                self._enter(function, control, argument)
        for callee in callees:
            self._whole.need(callee)
            self._enter(callee, control, called_value(call))
            receiver, arguments = operands(call, callee)
            for parameter, argument in paired(callee, arguments):
                flow.add(("value", parameter), values[argument], INTO_CALLEE)
                held = shifted(self._places.of(argument), -int(is_reference(parameter)))
                self._hand_over(call, statement, parameter, held)
            if isinstance(callee, Function) and isinstance(self._program.names.home(callee), Class):
                self._give_object(call, statement, callee, receiver)

    def _enter(self, callee: Routine, control: list[Fact], value: Expression | None) -> None:
        """Who calls a lambda that this routine was given also depends on the caller, which accounts for that itself."""
        closures, routine = self._code.device.closures, self._routine
        variables = closures.variables(self._code.file, value) if value else []
        is_given = bool(variables) and all(each.kind == "parameter" and self._is_own(each) for each in variables)
        is_followed = is_given and isinstance(callee, Function) and not closures.escapes(callee)
        outside = [] if is_followed else [("enters", routine)]
        self._flow.add(("enters", callee), [*control, ("jumps", routine), *outside], INTO_CALLEE)

    def _give_object(self, call: Call, statement: Statement, callee: Function, receiver: Expression | None) -> None:
        if call.variable:
            objects = [Place(call.variable, 0)] if is_private(call.variable) else []
            facts = [("value", call.variable)] if call.kind == "destroy" else list[Fact]()
        elif call.kind in ("construct", "destroy") and call.node:
            objects = []
            facts = list(self.reads(call.node)) if call.kind == "destroy" else []
        else:
            objects = self._places.of_receiver(call, receiver)
            facts = list(self.reads(receiver) if receiver else self._this())
        self._flow.add(("inputs", call), facts)
        self._flow.add(("value", callee), facts, INTO_CALLEE)
        self._hand_over(call, statement, callee, shifted(objects, -1))

    def _hand_over(self, call: Call, statement: Statement, parameter: Entity, held: Sequence[Place]) -> None:
        """What a callee writes through a parameter varies if it does so by itself, or if this call's inputs do."""
        flow, skips_object = self._flow, call.kind in ("construct", "destroy") and isinstance(parameter, Function)
        for place in filter(leads_further, held):
            for through, reached in _levels(Place(parameter, 0), place):
                if not (skips_object and through.depth == 1):
                    link = ("written", through, call, reached)
                    flow.add(link, [("written", through)], OUT_OF_CALLEE)
                    for fact in [("inputs", call), *self._control(statement, reached)]:
                        flow.add_if(("written", through), link, fact)
                    self._write(reached, [link])

    def _library_call(self, call: Call, node: Expression, statement: Statement, conditions: Sequence[Fact]) -> None:
        """It may write through its pointers, as `sincos` does."""
        by_reference = sources.changes_arguments(self._code, call)
        for argument in [*call.arguments, *filter(None, [call.receiver])]:
            places = self._places.of(argument)
            if places:
                written = shifted(places, 1) + (places if by_reference else [])
                self._assign(node, written, [*self.reads(node), *conditions], statement)

    def reads(self, tree: Expression) -> Iterator[Fact]:
        """The facts on which the value of an expression depends."""
        pending = [tree]
        while pending:
            node = pending.pop()
            if node.kind == "call" and self._tokens.at(node.children[0].token) in VOTES:
                continue
            pending += node.children
            yield from self._results(self._code.calls_of(node), node)
            if node.kind == "name":
                yield from self._name(node)
            elif node.kind == "new":
                yield ALWAYS

    def _results(self, calls: Iterable[Call], node: Expression | None) -> Iterator[Fact]:
        for call in calls:
            if call.kind == "construct" and node:
                yield from self._made(classes_of(self._program.types.of_node(self._code.file, node)))
            if sources.is_opaque(self._code, call):
                yield ALWAYS
            for callee in self._code.device.callees(call) if call.kind != "destroy" else ():
                if isinstance(callee, Function) and not callee.is_defined and not callee.is_constructor:
                    yield ALWAYS
                if ("result", callee) not in self._whole.gates:
                    self._whole.gates.add(("result", callee))
                    self._flow.add(("own result", callee), [("result", callee)], OUT_OF_CALLEE)
                yield "own result", callee
                is_member = isinstance(callee, Function) and isinstance(self._program.names.home(callee), Class)
                if is_member and call.kind == "function" and call.receiver is None:
                    yield from self._this()

    def _this(self) -> Iterator[Fact]:
        return (self._value(place.holder, 0) for place in self._places.this())

    def _name(self, node: Expression) -> Iterator[Fact]:
        if self._tokens.text[node.token] == "this":
            yield from self._this()
            return
        meaning = self._program.names.meaning(self._code.file, node.token)
        for each in meaning.candidates:
            if is_private(each):
                yield self._value(each, node.token)
            elif isinstance(each, Variable) and each.kind == "member" and "static" not in each.words:
                yield from self._this()
        is_library = self._program.is_library_name(self._tokens.text[node.token])
        if meaning.is_open and (is_library or not meaning.candidates) and sources.name_varies(self._code, node):
            yield ALWAYS

    def _value(self, holder: Entity, index: int) -> Fact:
        if self._is_own(holder):
            return self._life(holder, index)
        if ("value", holder) not in self._whole.gates:
            self._whole.gates.add(("value", holder))
            self._flow.add(("captured", holder), [("value", holder)], CAPTURED)
            if owner := holder if isinstance(holder, Function) else holder.scope.routine:
                self._whole.need(owner)
        return "captured", holder


def _splits_within(code: Code, statement: Statement, variable: Entity) -> list[Fact]:
    """Of a statement and those around it, as far out as a variable's scope. The routine's own block has the `goto`."""
    found: list[Fact] = [("splits", code.block)]
    around: Statement | None = statement
    while around and not (around.kind == "block" and around.first < variable.token < around.last):
        found.append(("splits", around))
        around = code.parents.get(around)
    return found


def _levels(holder: Place, held: Place) -> Iterator[tuple[Place, Place]]:
    """The places that are the same once `holder` has the value of `held`, at each depth."""
    for depth in range(1, DEEPEST + 2):
        yield shifted([holder], depth)[0], shifted([held], depth)[0]
