"""Turn the declarations of a namespace or a class into entities and scopes. Bodies of functions are left unread."""

from bisect import insort
from collections import defaultdict
from typing import Literal, TypeVar

from msgspec.structs import replace

from xlate.cpp.model.reading.entities import (
    Alias,
    Class,
    Entity,
    Enumerator,
    Function,
    Namespace,
    NamespaceAlias,
    Scope,
    TemplateParameter,
    UsingDeclaration,
    Variable,
)
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.declarations import UNNAMED, Declaration, Declarator, Signature, Tag, parse_declaration
from xlate.cpp.syntax.expressions import lambda_at
from xlate.cpp.syntax.macro_roles import Roles, use_end
from xlate.cpp.syntax.names import MODIFIERS, is_name, last_part, operator_name
from xlate.cpp.tokens import Span

E = TypeVar("E", bound=Entity)
Template = tuple[TemplateParameter, ...]
_IN_BLOCKS = frozenset({";", "for", "if", "while"})
"""They tell a block of statements from a list of values."""
_ACCESS = ("public", "private", "protected")


class Declarer:
    """Collects the entities of one file, as its parts are read."""

    def __init__(self, file: SourceFile, roles: Roles) -> None:
        self.file, self.tokens, self.roles = file, file.tokens, roles
        self.by_token: dict[int, Entity] = {}
        self.by_name: dict[str, list[Entity]] = defaultdict(list)
        self.items: dict[int, list[Span]] = {}
        """The declarations of each file, namespace or class, by the first token between its braces."""
        self.function_names: set[str] = set()
        self._values = {macro.name for macro in file.macros if macro.body and macro.body[0][0].isdigit()}
        """The names of numbers, enumerators and global variables."""
        self._dead_ends = dict(file.dead)

    def add(self, entity: E) -> E:
        entity.scope.names.setdefault(entity.name, []).append(entity)
        self.by_token.setdefault(entity.token, entity)
        self.by_name[entity.name].append(entity)
        if isinstance(entity, Function):
            self.function_names.add(entity.name)
        elif isinstance(entity, Enumerator) or (isinstance(entity, Variable) and entity.kind == "global"):
            self._values.add(entity.name)
        elif isinstance(entity, Class | Alias | TemplateParameter):
            self._values.discard(entity.name)
        return entity

    @staticmethod
    def open(kind: Literal["namespace", "class", "template", "function", "block"], parent: Scope, span: Span) -> Scope:
        scope = Scope(kind, parent, span, parent.path)
        insort(parent.children, scope, key=lambda child: child.span[0])
        return scope

    def dead_after(self, directive_last: int) -> Span | None:
        """The dead code that follows a directive."""
        end = self._dead_ends.get(self.tokens.start[directive_last])
        return None if end is None else (directive_last + 1, self.tokens.index_at(end))

    def outer(self, span: Span, scope: Scope) -> None:
        """Declare all that stands in a file, a namespace or a class."""
        tokens, (place, stop) = self.tokens, span
        scopes = [scope]  # with those that macros have opened
        head, items = place, self.items.setdefault(place, [])
        while place < stop:
            text = tokens.text[place]
            role = self.roles.get(text)
            if text == "#" and (directive := tokens.directive_at(place)):
                place = directive.last + 1
                if dead := self.dead_after(directive.last):
                    self.outer((place, min(dead[1], stop)), scopes[-1])
                    place = dead[1]
            elif text == "}" or (role and role.kind == "closes"):
                for _ in range(min(len(role.words) if role else 1, len(scopes) - 1)):
                    closed = scopes.pop()
                    if closed is not scopes[-1]:
                        closed.span = closed.span[0], place
                head = place = use_end(tokens, place, role) if role else place + 1
            elif role and role.kind == "opens":
                for name in role.words:
                    scopes.append(self._namespace(name, place, (place, stop), scopes[-1]) if name else scopes[-1])
                head = place = use_end(tokens, place, role)
            elif end := self._outer_item(place, stop, scopes[-1]):
                items.append((items.pop()[0] if text == ";" and head == place and items else head, end))
                head = place = end
            else:
                place = self._pass_over(head, place, stop, scopes[-1])

    def _outer_item(self, place: int, stop: int, scope: Scope) -> int | None:
        """Declare what starts at `place`, and return its end. None if it is nothing that is understood."""
        tokens, text = self.tokens, self.tokens.text[place]
        if text == ";" or (text in _ACCESS and tokens.at(place + 1) == ":"):
            return place + (1 if text == ";" else 2)
        if text == "namespace" or (text == "inline" and tokens.at(place + 1) == "namespace"):
            return self.namespace(place, stop, scope)
        if text == "extern" and tokens.at(place + 1)[:1] == '"' and tokens.at(place + 2) == "{":
            closer = min(tokens.closer(place + 2) or place + 2, stop)
            self.outer((place + 3, closer), scope)
            return closer + 1
        if end := self.using(place, stop, scope):
            return end
        if (role := self.roles.get(text)) and role.kind in ("statement", "signature"):
            return None
        declaration = parse_declaration(tokens, (place, stop), self.roles, "outer", self._values)
        if declaration is None or declaration.stop <= place or _is_macro_call(declaration, scope):
            return None
        self.declare(declaration, scope)
        return declaration.stop

    def _pass_over(self, head: int, place: int, stop: int, scope: Scope) -> int:
        """Skip what is not understood, such as a macro. The bodies of functions in it are still found."""
        tokens, text = self.tokens, self.tokens.text[place]
        if is_name(text) and tokens.at(place + 1) == "(":
            place += 1
        closer = tokens.closer(place)
        if closer is None or closer >= stop:
            return place + 1
        if ";" in tokens.text[place:closer] and tokens.text[place] == "(":
            self.outer((place + 1, closer), scope)
        elif ";" in tokens.text[place:closer]:
            written = tokens.text[head:place]
            words = MODIFIERS.intersection(written).union(*(self.roles[w].words for w in written if w in self.roles))
            signature = Signature((place, place), body=(place, closer + 1))
            first = max(head, scope.children[-1].span[1] if scope.children else head)
            inner = self.open("function", scope, (first, closer + 1))
            inner.owner = self.add(Function("", self.file, first, scope, signature, words, inner))
        return closer + 1

    def namespace(self, first: int, stop: int, scope: Scope) -> int | None:
        """Declare the namespace, or the alias of one, that starts at `first`. Returns its end."""
        tokens, place, names = self.tokens, first, list[int]()
        while place < stop and (text := tokens.text[place]) not in ("{", "=", ";"):
            if directive := (tokens.directive_of(place) if text == "#" else None):
                place = directive.last
            elif is_name(text) and (not names or tokens.at(place - 1) == "::"):
                names.append(place)
            place = (tokens.closer(place) or place) + 1
        if tokens.at(place) == "=" and names:
            target = last_part(tokens, place + 1)
            self.add(NamespaceAlias(tokens.text[names[0]], self.file, names[0], scope, target))
            return target + 1
        if tokens.at(place) != "{":
            return None
        span = place + 1, min(tokens.closer(place) or stop, stop)
        for name in names:
            if tokens.text[first] == "inline":
                self.add(Namespace(tokens.text[name], self.file, name, scope, scope.path))
            else:
                scope = self._namespace(tokens.text[name], name, span, scope)
        self.outer(span, scope)
        return span[1] + 1

    def _namespace(self, name: str, token: int, span: Span, parent: Scope) -> Scope:
        scope = self.open("namespace", parent, span)
        scope.path = self.add(Namespace(name, self.file, token, parent, (*parent.path, name))).path
        return scope

    def using(self, first: int, stop: int, scope: Scope) -> int | None:
        """Declare the `using` of any kind that starts at `first`, if one does. Returns its end."""
        tokens, place = self.tokens, first
        if tokens.text[first] == "template" and tokens.at(first + 1) == "<":
            place = (tokens.angle_partner(first + 1) or first) + 1
        if tokens.at(place) != "using":
            return None
        end = place
        while end < stop and tokens.text[end] != ";":
            end = min((tokens.closer(end) or end) + 1, stop)
        if tokens.at(place + 1) == "namespace":
            scope.opened.append(min(last_part(tokens, place + 2), end - 1))
        elif tokens.at(place + 2) == "=":
            template = self._template([(first + 2, place - 1)] if place > first else [], (first, end), scope)[1]
            if named := parse_declaration(tokens, (place + 3, end), self.roles, "parameter"):
                if named.tag and named.tag.body:
                    self._class(named, named.tag, scope, scope, ())
                name = place + 1
                alias = Alias(tokens.text[name], self.file, name, scope, named, named.declarators[0], template)
                self._adopt(template, self.add(alias))
        else:
            for item in tokens.split(place, end, templates=True):
                name = min(last_part(tokens, item[0] + (tokens.at(item[0]) == "typename")), end - 1)
                text = operator_name(tokens.at(name + 1)) if tokens.text[name] == "operator" else tokens.text[name]
                self.add(UsingDeclaration(text, self.file, name, scope))
        return end

    def declare(self, declaration: Declaration, scope: Scope, *, is_local: bool = False) -> list[Entity]:
        """The variables, functions and aliases of one declaration. Its class is declared too."""
        first = declaration.templates[0][0] if declaration.templates else declaration.first
        around, template = self._template(list(declaration.templates), (first, declaration.stop), scope)
        if declaration.tag and (declaration.tag.body or not declaration.declarators):
            if "friend" not in declaration.words:
                self._class(declaration, declaration.tag, scope, around, template)
            template = ()
        found: list[Entity] = []
        for declarator in declaration.declarators:
            token = self._name_token(declarator)
            if "typedef" in declaration.words:
                found.append(self.add(Alias(declarator.text, self.file, token, scope, declaration, declarator)))
            elif declarator.signature:
                found.append(self._function(declaration, declarator, scope, around, template))
            else:
                variable = Variable(declarator.text, self.file, token, scope, declaration, declarator, "local")
                if not is_local:
                    variable.kind = "member" if scope.kind == "class" else "global"
                names = [replace(variable, name=self.tokens.text[name], token=name) for name in declarator.bindings]
                found += map(self.add, names or [variable])
                if not is_local and variable.initializer:
                    self.lambdas(variable.initializer, around)
        return found

    def _name_token(self, declarator: Declarator) -> int:
        return min(declarator.span[0], len(self.tokens) - 1) if declarator.name == UNNAMED else declarator.name

    def _template(self, lists: list[Span], span: Span, scope: Scope) -> tuple[Scope, Template]:
        """The scope of some lists of template parameters, and the parameters of the last."""
        if not lists:
            return scope, ()
        tokens, inner = self.tokens, self.open("template", scope, span)
        parameters: list[TemplateParameter] = []
        for first, stop in lists:
            parameters = []
            # A list that ends in `>>` lends its last token to a default argument.
            for position, item in enumerate(tokens.split(first - 1, min(stop, len(tokens)), templates=True)):
                if parameter := self._template_parameter(item, position, inner):
                    parameters.append(self.add(parameter))
        return inner, tuple(parameters)

    def _template_parameter(self, span: Span, position: int, scope: Scope) -> TemplateParameter | None:
        tokens, (first, stop) = self.tokens, span
        if tokens.at(first) == "template":
            first = (tokens.angle_partner(first + 1) or first) + 1
        name = first + 2 if tokens.at(first + 1) == "..." else first + 1
        if tokens.at(first) in ("class", "typename") and (name + 1 >= stop or tokens.at(name + 1) == "="):
            if name >= stop:
                return None
            declarator = Declarator((name, name + 1), name, name, stop, tokens.text[name])
            declaration = Declaration(first, stop, (), (first, name), frozenset(), None, None, (declarator,))
            return TemplateParameter(declarator.text, self.file, name, scope, declaration, declarator, position, True)
        value = parse_declaration(tokens, span, self.roles, "parameter")
        if value is None or value.declarators[0].name == UNNAMED:
            return None
        named = value.declarators[0]
        return TemplateParameter(named.text, self.file, named.name, scope, value, named, position, False)

    @staticmethod
    def _adopt(template: Template, entity: Entity) -> None:
        for parameter in template:
            parameter.of = entity

    def _class(self, declaration: Declaration, tag: Tag, scope: Scope, around: Scope, template: Template) -> None:
        tokens = self.tokens
        name, token = ("", tag.keyword) if tag.name == UNNAMED else (tokens.text[tag.name], tag.name)
        entity = self.add(Class(name, self.file, token, scope, tag, template=template))
        self._adopt(template, entity)
        if tag.body is None:
            return
        members = entity.members = self.open("class", around, tag.body)
        members.owner = entity
        if entity.keyword == "enum":
            for first, stop in tokens.split(tag.body[0], tag.body[1] - 1, templates=True):
                item = next((each for each in range(first, stop) if self._is_enumerator(each, tag.keyword)), None)
                if item is not None:
                    self.add(Enumerator(tokens.text[item], self.file, item, members, entity))
            shares_names = tokens.at(tag.keyword + 1) not in ("class", "struct")
        else:
            self.outer((tag.body[0] + 1, tag.body[1] - 1), members)
            shares_names = not name and not declaration.declarators
        if shares_names:
            for member in members.entities():
                member.scope = scope
                scope.names.setdefault(member.name, []).append(member)

    def _is_enumerator(self, index: int, keyword: int) -> bool:
        tokens = self.tokens
        return is_name(tokens.text[index]) and tokens.directive_of(index) == tokens.directive_of(keyword)

    def _function(
        self, declaration: Declaration, declarator: Declarator, scope: Scope, around: Scope, template: Template
    ) -> Function:
        assert declarator.signature
        inner = self.open("function", around, (declarator.span[0], declarator.stop))
        words = declaration.words | (declarator.signature.words & MODIFIERS - {"const", "volatile"})
        token = self._name_token(declarator)
        function = Function(
            declarator.text, self.file, token, scope, declarator.signature, words, inner, declaration, declarator
        )
        inner.owner, function.template = self.add(function), template
        self._adopt(template, function)
        function.read_parameters = self._parameters
        for start in declaration.other_branches if declarator.signature.body else ():
            self._other_head(function, start)
        return function

    def _other_head(self, function: Function, start: int) -> None:
        """A head in a later `#if` branch, for the same body."""
        other = parse_declaration(self.tokens, (start, function.inner.span[1]), self.roles, "outer")
        named = other.declarators[0] if other and other.declarators else None
        if other and named and named.signature and named.name != UNNAMED:
            signature = replace(named.signature, body=None)
            head = Function(named.text, self.file, named.name, function.scope, signature, other.words, function.inner)
            head.declaration, head.declarator, head.other_head = other, named, function
            head.read_parameters = self._parameters
            function.declare_parameters()
            self.add(head).declare_parameters()

    def _parameters(self, function: Function) -> tuple[tuple[Variable, ...], bool]:
        """Those of a function, and whether it is variadic."""
        tokens, (first, stop) = self.tokens, function.signature.parameters
        parameters, is_variadic = [], False
        for item in tokens.split(first - 1, stop, templates=True):
            words = tokens.text[slice(*item)]
            declared = parse_declaration(tokens, item, self.roles, "parameter")
            is_variadic |= declared is None or "..." in words or "#" in words
            if declared and words != ["void"]:
                named = declared.declarators[0]
                token = item[0] if named.name == UNNAMED else named.name
                parameter = Variable(named.text, self.file, token, function.inner, declared, named, "parameter")
                parameters.append(self.add(parameter) if named.name != UNNAMED else parameter)
        return tuple(parameters), is_variadic

    def lambdas(self, span: Span, scope: Scope) -> list[Span]:
        """Declare the outermost lambdas in an expression. Returns its blocks of statements, as macros may take."""
        tokens, (place, stop) = self.tokens, span
        words, blocks = tokens.text[place:stop], list[Span]()
        if "{" not in words or _IN_BLOCKS.union("[").isdisjoint(words):
            return blocks
        while place < stop:
            text = tokens.text[place]
            if text == "[" and (signature := lambda_at(tokens, place, stop, self.roles)) and signature.body:
                self._lambda(place, signature, signature.body[1], scope)
                place = signature.body[1] - 1
            elif text == "{" and (closer := tokens.closer(place)) and closer < stop and self._is_block(place, closer):
                blocks.append((place, closer + 1))
                place = closer
            place += 1
        return blocks

    def _is_block(self, opener: int, closer: int) -> bool:
        place = opener + 1
        while place < closer and self.tokens.text[place] not in _IN_BLOCKS:
            place = (self.tokens.closer(place) or place) + 1
        return place < closer

    def _lambda(self, opener: int, signature: Signature, stop: int, scope: Scope) -> None:
        tokens, closer = self.tokens, self.tokens.closer(opener) or opener
        inner = self.open("function", scope, (closer + 1, stop))
        function = inner.owner = self.add(Function("", self.file, opener, scope, signature, signature.words, inner))
        for first, end in tokens.split(opener, closer, templates=True):
            name = first + 1 if tokens.at(first) == "&" else first
            if tokens.at(name + 1) == "=" and is_name(tokens.text[name]):
                named = Declarator((first, name + 1), name, name, end, tokens.text[name], is_reference=name > first)
                capture = Declaration(first, end, (), (first, first), frozenset({"auto"}), None, None, (named,))
                self.add(Variable(named.text, self.file, name, inner, capture, named, "local"))
        function.read_parameters = self._parameters


def _is_macro_call(declaration: Declaration, scope: Scope) -> bool:
    """Whether it is `NAME(arguments);`, which reads like the declaration of a constructor and is none."""
    if declaration.type or declaration.words or len(declaration.declarators) != 1 or scope.kind == "macro":
        return False
    named = declaration.declarators[0]
    if named.signature is None or named.signature.body or named.scopes != named.name or not is_name(named.text):
        return False
    return not (isinstance(scope.owner, Class) and scope.owner.name == named.text)
