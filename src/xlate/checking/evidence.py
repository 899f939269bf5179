"""Whether agreeing outputs are evidence. Times and echoed settings agree whatever the kernels compute."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from xlate.base.words import counted
from xlate.checking.data.check import DataComparison
from xlate.checking.text.compare import Comparison
from xlate.checking.text.output import RESULT_WORD, Kind, Line

_SETTING_WORD = re.compile(
    r"size|thread|block|grid|group|iterat|repeat|dimension|element|device|gpu|length|width|height|number of|steps"
    r"|version|copyright|seed|byte|[kmg]i?b\b|using|running|execut|allocat|usage|file|input|param|config"
    r"|^\W*[a-z]\w{0,2} ?[=:] *\d+ *$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Evidence:
    """How much was compared, and how much was masked, to reach a verdict."""

    values: int = 0
    pass_lines: int = 0
    lines: int = 0
    masked_timings: int = 0
    masked_varying: int = 0
    depends_on_kernels: bool | None = None
    """Whether what was compared would be different without the kernels; None where that was not learnt."""
    files: int = 0
    device_values: int = 0
    buffers: int = 0
    launches: int = 0
    masked_device_values: int = 0
    device_data_suffices: bool = False
    device_values_by_sums: int = 0
    """Of `device_values`, those that were compared only as a part of their blocks' sums."""
    copies_by_sums: int = 0

    def __str__(self) -> str:
        counts = (self.files, "file"), (self.values, "value"), (self.pass_lines, "PASS line")
        parts = [counted(count, noun) for count, noun in counts if count]
        if self.device_data_suffices:
            elements, buffers = counted(self.device_values, "element"), counted(self.buffers, "buffer")
            singly = self.device_values - self.device_values_by_sums
            sampled = f", {singly} of them one by one and the others by sums" if self.device_values_by_sums else ""
            summed = f", and {self.copies_by_sums} late copies by sums alone" if self.copies_by_sums else ""
            parts.insert(0, f"device data ({elements} in {buffers}{sampled}{summed})")
        compared = ", ".join(parts) or f"{counted(self.lines, 'line')} of text"
        masks = (self.masked_timings, "timed"), (self.masked_varying + self.masked_device_values, "varying")
        masked = ", ".join(f"{count} {what}" for count, what in masks if count)
        return f"{compared}; masked {masked}" if masked else compared


def weigh(comparison: Comparison, depends_on_kernels: bool | None, data: DataComparison, files: int) -> Evidence:
    return Evidence(
        values=sum(len(values) for _, values in comparison.compared),
        pass_lines=sum(line.passes for line, _ in comparison.compared),
        lines=len(comparison.compared),
        masked_timings=comparison.timings,
        masked_varying=comparison.varying,
        depends_on_kernels=depends_on_kernels,
        files=files,
        device_values=data.values,
        buffers=data.buffers,
        launches=data.launches,
        masked_device_values=data.masked,
        device_data_suffices=data.vouches,
        device_values_by_sums=data.by_sums,
        copies_by_sums=data.summed_copies,
    )


def is_all_nan(comparison: Comparison) -> bool:
    """Whether the compared text has a NaN, and no other real."""
    values = [value.lower().lstrip("+-") for _, compared in comparison.compared for value in compared]
    return "nan" in values and not any("." in value or "e-" in value for value in values)


def shows_results(comparison: Comparison, arguments: Collection[str]) -> bool:
    """Whether the compared text has a PASS line, or a value that is not a time, a setting or an argument."""
    return any(line.passes or _is_result(line, values, arguments) for line, values in comparison.compared)


def _is_result(line: Line, values: list[str], arguments: Collection[str]) -> bool:
    numbers = [value for value in values if value not in arguments and "nan" not in value.lower()]
    if RESULT_WORD.search(line.text):
        return bool(numbers)
    # A setting is a number or up to three dimensions; a longer row is data.
    setting = _SETTING_WORD.search(line.text) and "####" not in "".join(line.shape)
    return bool(numbers) and Kind.TIMING not in line.kinds and not setting
