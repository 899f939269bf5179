"""One source file while it is rewritten."""

from collections import defaultdict
from collections.abc import Sequence

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.ranges import Ranges
from xlate.cpp.edits import Edit, Part
from xlate.cpp.syntax.structure import Declaration, Structure
from xlate.cpp.tokens import Span
from xlate.rules.ownership import ProgramNames
from xlate.rules.rules import Rule, RuleSet, Status, as_text

ApiUse = tuple[int, str, str, Status]
"""An offset, and the name, family and status of what is used there."""


class Unit:
    def __init__(
        self,
        path: str,
        structure: Structure,
        rules: RuleSet,
        names: ProgramNames,
        declarations: Sequence[Declaration] = (),
        dead: Sequence[Span] = (),
        compiled_as_cuda: bool = True,
    ) -> None:
        self.path, self.structure, self.tokens, self.rules, self.names = path, structure, structure.tokens, rules, names
        self.declarations, self.dead, self.compiled_as_cuda = declarations, dead, compiled_as_cuda
        self._dead = Ranges(dead)
        self.locals: dict[str, Ranges] = defaultdict(Ranges)
        """By name, the offsets in which one of the program's own is visible."""
        for found in declarations:
            if found.reach:
                self.locals[found.name].add(found.reach)

        self.edits: list[Edit] = []
        self.diagnostics: list[Diagnostic] = []
        self.headers: set[str] = set()
        """The support headers that this file needs."""
        self.root_headers: set[str] = set()
        """Support headers that stand in for what nvcc supplies unasked: the including `.cu` file brings them."""
        self.link_flags: list[tuple[str, ...]] = []
        """What the rules that applied want in the program's link."""
        self.families: set[str] = set()
        """The API families that this file uses."""
        self.uses: list[ApiUse] = []
        self.settled: set[int] = set()
        """Tokens that a pass has dealt with, which no rule may touch."""
        self.device_code = Ranges()
        """The tokens that kernels may run, if a pass has worked that out."""

    def replace(self, span: Span, rule: str, *parts: Part) -> None:
        self.edits.append(Edit(*self.tokens.extent(span), parts, rule))

    def insert(self, offset: int, rule: str, text: str) -> None:
        self.edits.append(Edit(offset, offset, (text,), rule))

    def is_dead(self, index: int) -> bool:
        return self._dead.holds(self.tokens.start[index])

    def is_device_code(self, index: int) -> bool:
        if self.device_code:
            return self.device_code.holds(index)
        return self.structure.space(index) is not None

    def report(self, index: int, code: Code, reason: str, advice: str) -> None:
        if not self.is_dead(index):
            line, column = self.tokens.position(self.tokens.start[index])
            self.diagnostics.append(Diagnostic(self.path, line, column, code, reason, advice))

    def note_use(self, index: int, name: str, family: str, status: Status) -> None:
        if not (self.dead and self.is_dead(index)):
            self.uses.append((self.tokens.start[index], name, family, status))

    def use(self, index: int, name: str, rule: Rule) -> None:
        """Record that `rule` applies at a token: its header, its family and its diagnostic."""
        if rule.header:
            (self.root_headers if rule.incidental else self.headers).add(rule.header)
        if rule.link and rule.link not in self.link_flags:
            self.link_flags.append(rule.link)
        if not rule.incidental:
            self.families.add(rule.family)
            self.note_use(index, name, rule.family, rule.status)
        if rule.status == "unsupported":
            code = Code.UNSUPPORTED_HEADER if rule.match == "include" else Code.UNSUPPORTED_API
            self.report(
                index, code, f"`{as_text(name)}` {rule.note}", rule.advice or "Rewrite this use, or add a rule for it."
            )
        elif rule.status == "caveat":
            advice = rule.advice or "Check the result with `xlate verify`."
            self.report(index, Code.API_DIFFERS, f"`{as_text(name)}` {rule.note}", advice)
