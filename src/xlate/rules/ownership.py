"""Which names are the program's own, though a rule knows them too."""

from collections import defaultdict
from collections.abc import Iterable

from xlate.cpp.syntax.structure import Declaration


class ProgramNames:
    """What the files of one program declare and use, among the names that rules care about."""

    def __init__(self, used: Iterable[str] = ()) -> None:
        self.used = set(used)
        self.in_macros: set[str] = set()
        self.macros: set[str] = set()
        self.list_macros: set[str] = set()
        """The macros that have a comma in them."""
        self.globals: set[str] = set()
        self.locals: set[str] = set()
        self.functions: set[str] = set()
        """The global names that are functions."""
        self.owners: dict[str, set[str]] = defaultdict(set)
        """For each member name, the classes and namespaces that have it."""
        self.bases: dict[str, set[str]] = defaultdict(set)
        self.opened: set[str] = set()
        """The namespaces that a `using` opens."""
        self.families = {"runtime", "device"}
        """The API families whose headers are included."""

    def declare(self, declarations: Iterable[Declaration]) -> None:
        for declaration in declarations:
            if declaration.owner is not None:
                self.owners[declaration.name].add(declaration.owner)
            elif declaration.reach:
                self.locals.add(declaration.name)
            else:
                self.globals.add(declaration.name)
                if declaration.function:
                    self.functions.add(declaration.name)

    def uses_any(self, words: Iterable[str]) -> bool:
        """Whether any of `words` is a name that the program uses, or a family whose header it includes."""
        return any(word in self.used or word in self.families for word in words)

    def shares_with_cuda(self, name: str) -> bool:
        """Whether the program's `name` and CUDA's can meet in one overload set, or one stands in for the other."""
        return name in self.globals or name in self.macros or not self.opened.isdisjoint(self.owners.get(name, ()))

    def is_member(self, name: str, scopes: Iterable[str]) -> bool:
        """Whether `name` is a member of one of `scopes` or of their base classes, and of no opened namespace."""
        pending, seen = list(scopes), set()
        while pending:
            scope = pending.pop()
            if scope not in seen:
                seen.add(scope)
                pending += self.bases.get(scope, ())
        return not (seen - self.opened).isdisjoint(self.owners.get(name, ()))
