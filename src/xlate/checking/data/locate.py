"""Close in on a difference in device data, and say where it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from xlate.checking.data.check import Finding
from xlate.checking.data.trace import Site

Rerun = Callable[[Mapping[str, int]], Finding | None]
"""Runs both sides again, asking the tracing library for other moments or more detail."""

_LOOKS_PER_RUN = 64
_NARROWING_RUNS = 3


@dataclass(frozen=True)
class FirstDifference:
    """The place and the values at which device data first differs. docs/verifying.md describes the fields."""

    moment: str
    kernel: str | None
    launch: int
    file: str
    line: int
    original_file: str
    original_line: int
    buffer: str
    element_type: str
    index: int | None
    member: str
    original: str
    port: str
    differing: int
    is_counted: bool
    elements: int
    remarks: list[str]

    @property
    def place(self) -> str:
        site = Site("", self.file, self.line)
        if self.moment == "launch":
            return f"kernel `{self.kernel}` (launch {self.launch}, {site})"
        return f"the copy at {site}" if self.moment == "copy" else f"the buffer allocated at {site}"

    @property
    def change(self) -> str:
        count = f"{self.differing} of {self.elements} elements differ"
        if not self.is_counted:
            count = f"at least {count}"
        if not self.original:
            return f"`{self.buffer}`: {self.remarks[0] if self.index is not None else count}"
        return f"{self.buffer}[{self.index}]{self.member} is {self.port}, not {self.original}; {count}"

    def __str__(self) -> str:
        lines = [
            f"First difference: {self.place}; in the original at {self.original_file}:{self.original_line}",
            f"{self.change} ({self.element_type or 'type unknown'})",
        ]
        return "\n".join(lines + [f"Note: {remark}" for remark in self.remarks if remark not in lines[1]])


def _differing_inputs(finding: Finding) -> list[str]:
    """The buffers that differed before the launch."""
    check = finding.process
    launch = check.alignment.ours.launches[finding.original.launches]
    pairs = ((ours, check.alignment.counterpart(ours)) for ours in launch.snapshots.values())
    return [
        check.name(ours)
        for ours, theirs in pairs
        if theirs and not check.is_ignored(ours) and check.compare(ours, theirs, before=True).differs
    ]


def _unseen_launches(finding: Finding) -> range:
    """The launches that may have caused the difference, and that the trace skipped."""
    is_launch, alignment = finding.original.kind == "launch", finding.process.alignment
    last = finding.original.launches - 1 if is_launch else finding.original.launches
    if is_launch and not _differing_inputs(finding):
        return range(0)
    seen = max((n for n in alignment.ours.launches if n <= last and alignment.launch(n)), default=0)
    return range(seen + 1, last + 1)


def _other_sequence(finding: Finding) -> str | None:
    alignment = finding.process.alignment
    if not alignment.has_order:
        return "several of the host's threads use the device, so its launches were not compared one by one"
    for number, ours in alignment.ours.launches.items():
        theirs = alignment.theirs.launches.get(number)
        if number <= finding.original.launches and theirs and not alignment.launch(number):
            return (
                f"launch {number} is of `{ours.kernel}` ({ours.site}) in the original, of `{theirs.kernel}` in the port"
            )
    if finding.original.launches != finding.port.launches:
        return f"by then the original has made {finding.original.launches} launches, the port {finding.port.launches}"
    return None


def locate(finding: Finding, rerun: Rerun | None) -> FirstDifference:
    """Describe a difference, after narrowing it down to a launch and an element by further runs, if `rerun` allows."""
    requests: dict[str, int] = {}
    for _ in range(_NARROWING_RUNS):
        unseen = _unseen_launches(finding)
        if not (rerun and unseen) or _other_sequence(finding):
            break
        first, last = max(unseen.start - 1, 1), finding.original.launches
        window = {"FIRST": first, "LAST": last, "STEP": (last - first) // _LOOKS_PER_RUN + 1}
        closer = rerun(window)
        if closer is None or closer.original.launches > last:
            break
        finding, requests = closer, window
    agreement, ours = finding.agreement, finding.original
    if rerun and not agreement.is_counted and ours.buffer == finding.port.buffer and ours.copies == 1:
        focus = {"BUFFER": ours.buffer, "LAUNCH": ours.launches, "BLOCK": agreement.first_block or 0}
        closer = rerun(requests | focus)
        if closer and (closer.original.launches, closer.original.buffer) == (ours.launches, ours.buffer):
            finding = closer
    return _describe(finding)


def _remarks(finding: Finding) -> list[str]:
    agreement, ours = finding.agreement, finding.original
    remarks = [agreement.remark, _other_sequence(finding)]
    if agreement.first_block is not None:
        start = agreement.first_block * ours.content.block_length
        stop = min(start + ours.content.block_length, ours.content.elements)
        remarks.append(f"not every value was kept; fingerprints first differ in elements {start} to {stop - 1}")
    if finding.process.alignment.ours.buffers[ours.buffer].kind == "group":
        remarks.append("it is among the later buffers that are allocated there, which are read only at their end")
    elif ours.copies > 1:
        remarks[-1] = f"the fingerprint covers copies {ours.ordinal - ours.copies + 1} to {ours.ordinal} of this buffer"
    if unseen := _unseen_launches(finding):
        remarks.append(f"launches {unseen.start} to {unseen[-1]} were not compared, and may be at fault")
    elif ours.kind == "launch" and (inputs := _differing_inputs(finding)):
        names = ", ".join(f"`{name}`" for name in inputs)
        remarks.append(f"{names} differed before this launch already: look at what the host computes, copies or fills")
    other = finding.process.alignment.launch(ours.launches) if ours.kind == "launch" else None
    if other and other.extents != (own := finding.process.alignment.ours.launches[ours.launches].extents):
        remarks.append(f"the port launches {other.extents[:3]} x {other.extents[3:]}, not {own[:3]} x {own[3:]}")
    return list(filter(None, remarks))


def _describe(finding: Finding) -> FirstDifference:
    ours, theirs, tally = finding.original, finding.port, finding.agreement.tally
    return FirstDifference(
        moment="final" if finding.process.alignment.ours.buffers[ours.buffer].kind == "group" else ours.kind,
        kernel=theirs.site.label if ours.kind == "launch" else None,
        launch=ours.launches,
        file=theirs.site.file,
        line=theirs.site.line,
        original_file=ours.site.file,
        original_line=ours.site.line,
        buffer=finding.process.name(ours),
        element_type=ours.content.layout.name,
        index=tally.index,
        member=tally.member,
        original=tally.expected,
        port=tally.actual,
        differing=tally.differing,
        is_counted=finding.agreement.is_counted,
        elements=ours.content.elements,
        remarks=_remarks(finding),
    )
