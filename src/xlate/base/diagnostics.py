"""Located findings with stable codes."""

from dataclasses import asdict, dataclass
from enum import Enum
from typing import Literal

from xlate.base.locations import RULES
from xlate.base.tables import table_rows

Severity = Literal["caveat", "unsupported"]


class Code(Enum):
    """Codes are part of the interface: X1nn is unsupported, X2nn is a caveat. rules/diagnostics.tsv explains them."""

    UNSUPPORTED_API = "X101"
    UNSUPPORTED_HEADER = "X102"
    UNSUPPORTED_PTX = "X103"
    DEVICE_LAUNCH = "X104"
    UNSUPPORTED_BUILD = "X105"
    UNREADABLE_SOURCE = "X106"
    UNSUPPORTED_CALL = "X107"
    UNSUPPORTED_CONSTRUCT = "X108"
    API_DIFFERS = "X201"
    NAME_COLLISION = "X202"
    SPIN_LOCK = "X203"
    BUILD_FLAG = "X204"
    OUTSIDE_PATH = "X205"
    VECTOR_OPERATOR = "X206"
    UNKNOWN_API = "X207"
    DIVERGENT_BARRIER = "X208"
    NOT_ANALYSED = "X209"
    DEVICE_VARIABLE = "X210"
    ARGUMENT_ORDER = "X211"
    LOCKSTEP = "X212"
    FALSE_CONTINUATION = "X213"
    MISSING_FILE = "X214"
    MISSING_HEADER = "X215"
    UNSUPPORTED_IN_C = "X216"

    @property
    def severity(self) -> Severity:
        return "unsupported" if self.value.startswith("X1") else "caveat"

    @property
    def meaning(self) -> str:
        return next(row[1] for row in table_rows(RULES / "diagnostics.tsv") if row[0] == self.value)


@dataclass(frozen=True)
class Diagnostic:
    """A finding at a line and column of a file."""

    path: str
    line: int
    column: int
    code: Code
    reason: str
    advice: str

    @classmethod
    def at(cls, path: str, source: str, offset: int, code: Code, reason: str, advice: str) -> "Diagnostic":
        """A diagnostic at an offset into `source`."""
        line = source.count("\n", 0, offset) + 1
        return cls(path, line, offset - source.rfind("\n", 0, offset), code, reason, advice)

    @property
    def unsupported(self) -> bool:
        return self.code.severity == "unsupported"

    @property
    def blocks(self) -> bool:
        """Whether the port is not expected to build. An unknown name may be some other library's, so it is a caveat."""
        return self.unsupported or self.code in (Code.UNKNOWN_API, Code.MISSING_FILE)

    def fields(self) -> dict[str, object]:
        """The diagnostic as JSON reports hold it."""
        return {**asdict(self), "code": self.code.value, "severity": self.code.severity}

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}"
        return f"{place}: {self.code.severity} [{self.code.value}]: {self.reason}. {self.advice}"


@dataclass(frozen=True)
class SwitchedOff:
    """What would block a port, in code that the build does not compile."""

    diagnostic: Diagnostic
    macros: tuple[str, ...]
    """Those that switch the code on. There are none for a file that the build leaves out."""

    def fields(self) -> dict[str, object]:
        return {"diagnostic": self.diagnostic.fields(), "macros": list(self.macros)}

    def __str__(self) -> str:
        found = self.diagnostic
        why = (
            f"switched off by {', '.join(self.macros)}"
            if self.macros
            else "switched off: the build leaves this file out"
        )
        return f"{found.path}:{found.line}:{found.column}: note: {found.reason} ({found.code.value}; {why})"
