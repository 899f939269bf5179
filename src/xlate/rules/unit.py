"""One source file while it is rewritten."""

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.edits import Edit, Part
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.tokens import Span
from xlate.rules.ownership import Ownership
from xlate.rules.rules import Rule, Status, as_text

ApiUse = tuple[int, str, str, Status]
"""An offset, and the name, family and status of what is used there."""


class Unit:
    """What the passes have decided for one file: edits, diagnostics, and what the port needs for it."""

    def __init__(self, path: str, file: SourceFile, names: Ownership, compiled_as_cuda: bool = True) -> None:
        """`path` is the file's name in messages."""
        self.path, self.file, self.tokens, self.compiled_as_cuda = path, file, file.tokens, compiled_as_cuda
        self.names, self.program, self.rules = names, names.program, names.rules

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
        self.includes_at: int | None = None
        """The offset at which includes are added, if not at the top of the file."""
        self.first_double: int | None = None
        """The token at which device code first computes in double, if the target cares."""
        self.woven: str | None = None
        """For a single-source port, the whole new text, which stands in place of the edits."""
        self.in_shared_header: list[str] = []
        """The includes and macros that it leaves to the one header of such a port."""
        self.has_runtime = False
        """Whether the file includes the target's runtime."""

    def replace(self, span: Span, rule: str, *parts: Part) -> None:
        self.edits.append(Edit(*self.tokens.extent(span), parts, rule))

    def insert(self, offset: int, rule: str, text: str) -> None:
        self.edits.append(Edit(offset, offset, (text,), rule))

    def is_dead(self, index: int) -> bool:
        return self.file.is_dead(index)

    def is_device_code(self, index: int) -> bool:
        """Whether a token is in code that the device may run."""
        return self.program.spaces.at(self.file, index) != "host"

    def report(self, index: int, code: Code, reason: str, advice: str) -> None:
        if not self.is_dead(index):
            self.report_at(self.tokens.start[index], code, reason, advice)

    def report_at(self, offset: int, code: Code, reason: str, advice: str) -> None:
        self.diagnostics.append(Diagnostic(self.path, *self.tokens.position(offset), code, reason, advice))

    def note_use(self, index: int, name: str, family: str, status: Status) -> None:
        if not self.is_dead(index):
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
