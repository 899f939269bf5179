"""From the events of a run to its findings: one for each defect, by the lines of the source."""

import fnmatch
import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.building.driver import Build
from xlate.checking.defects import wording
from xlate.checking.defects.findings import NOTES, Access, Finding, Place, Report
from xlate.checking.defects.log import Event, Log, Party
from xlate.checking.defects.places import Places
from xlate.project.config import Suppression

_HARMLESS = ("volatile", "skipped-at-end", "exited-source")
"""The details that make an event a note."""
_SCOPES = ("", "warp", "block", "grid")
_UNORDERED = ("race", "missing-sync")


def gather(build: Build, logs: Sequence[Log], program: str) -> Report:
    places = Places(build, (frame for log in logs for frames in log.sites.values() for frame in frames))
    defects: dict[Hashable, Finding] = {}
    notes: dict[Hashable, Finding] = {}
    for log in logs:
        reader = _Reader(log, places, program)
        for event in log.events:
            finding = reader.finding(event)
            if reader.is_note(event):
                # What the support headers do on purpose is nothing that a port's author can change.
                if not places.is_in_support(log.sites.get(event.party.site, ())):
                    _add(notes, finding)
            elif not _is_one_barrier(finding):
                _add(defects, finding)
    # Where a read comes before the write that it races with, the race is the defect.
    racing = {each.place for found in defects.values() if found.kind in _UNORDERED for each in found.accesses}
    report = Report()
    for finding in defects.values():
        if finding.kind != "uninitialized-read" or finding.accesses[0].place not in racing:
            is_suppressed = _is_suppressed(finding, build)
            (report.suppressed if is_suppressed else report.findings).append(finding)
    reported = {_lines(finding) for finding in defects.values()}
    report.notes = [each for each in notes.values() if _lines(each) not in reported and not _is_suppressed(each, build)]
    return report


@dataclass
class _Reader:
    log: Log
    places: Places
    program: str

    def _chain(self, site: int) -> list[Place]:
        return self.places.of(self.log.sites.get(site, ()))

    def _locate(self, site: int, skipped: int = 0) -> Place:
        return [Place(), *self._chain(site)[: skipped + 1]][-1]

    def _access(self, party: Party) -> Access:
        submitted = None if party.work is None else self._locate(party.work, party.skipped)
        place, *callers = self._chain(party.site) or [submitted or Place()]
        return Access(
            party.action,
            place.file,
            place.line,
            wording.describe_party(party, submitted),
            self.places.text(place),
            party.kernel,
            party.block,
            party.thread,
            tuple(callers),
            submitted,
        )

    def finding(self, event: Event) -> Finding:
        accesses = [self._access(party) for party in (event.party, event.other) if party]
        message, space = wording.describe_event(event, self._locate), event.memory.space if event.memory else ""
        first, scope = accesses[0], event.detail if event.detail in _SCOPES else ""
        return Finding(event.kind, first.file, first.line, message, event.count, accesses, space, scope, self.program)

    def is_note(self, event: Event) -> bool:
        if event.kind in NOTES or event.detail in _HARMLESS:
            return True
        if event.kind not in _UNORDERED or event.other is None:
            return False
        # A plain read that an atomic operation then confirms, as in a loop around `atomicCAS`.
        peeks = set(map(self._locate, self.log.peeks))
        return any(
            read.action == "read" and update.action == "atomic" and self._locate(read.site) in peeks
            for read, update in ((event.party, event.other), (event.other, event.party))
        )


def _add(known: dict[Hashable, Finding], finding: Finding) -> None:
    """Of the races between two lines, that of the threads farthest apart stands for all."""
    identity = _identity(finding)
    if earlier := known.get(identity):
        finding.count = earlier.count = earlier.count + finding.count
    if not earlier or _SCOPES.index(finding.scope) > _SCOPES.index(earlier.scope):
        known[identity] = finding


def _is_one_barrier(finding: Finding) -> bool:
    """Whether two barriers are copies that the compiler made of one."""
    chains = [(each.place, each.callers) for each in finding.accesses]
    return finding.kind == "divergent-barrier" and len(chains) == 2 and chains[0] == chains[1]


def _lines(finding: Finding) -> frozenset[Place]:
    return frozenset(each.place for each in finding.accesses)


def _identity(finding: Finding) -> Hashable:
    """One missing wait is one defect, however many lines of the two sides it leaves in no order."""
    if finding.kind == "missing-sync":
        return finding.kind, frozenset(each.submitted for each in finding.accesses)
    return finding.kind, _lines(finding)


def _is_suppressed(finding: Finding, build: Build) -> bool:
    return any(
        (rule.kind or finding.kind) == finding.kind
        and any(_covers(rule, each, build.project) for each in finding.accesses)
        for rule in build.settings.suppress
    )


def _covers(rule: Suppression, access: Access, project: Path) -> bool:
    names = (os.path.relpath(access.file, project), Path(access.file).name) if access.file else ("",)
    return (
        any(fnmatch.fnmatchcase(name, os.path.normpath(rule.file or "*")) for name in names)
        and rule.line in (None, access.line)
        and fnmatch.fnmatchcase(access.kernel, rule.kernel or "*")
    )
