"""What became of each benchmark in earlier runs, in SQLite.

Cluster file systems cannot share the memory that a write-ahead log needs, so the journal is a plain one. Only the
process that a user started writes, once, at its end.
"""

import contextlib
import datetime
import os
import sqlite3
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import InputError
from xlate.base.locations import cache_dir, locked
from xlate.base.version import __version__
from xlate.checking.result import Cost, Result, Verdict

VERSION = 1
VARIABLE = "XLATE_HISTORY"
_APPLICATION = int.from_bytes(b"xlat")
_SCHEMA = f"""
BEGIN;
CREATE TABLE runs (id INTEGER PRIMARY KEY, date TEXT NOT NULL, xlate TEXT NOT NULL);
CREATE TABLE results (
    run INTEGER NOT NULL REFERENCES runs, benchmark TEXT NOT NULL, target TEXT NOT NULL, toolchain TEXT NOT NULL,
    verdict TEXT NOT NULL, failed INTEGER NOT NULL, flaky INTEGER NOT NULL, slowdown REAL,
    build_seconds REAL NOT NULL, check_seconds REAL NOT NULL, timing_seconds REAL NOT NULL
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_UNKNOWN_COST = Cost(build=30, check=30)


class _DamagedError(InputError):
    """The file is no database, or no whole one."""


@dataclass(frozen=True)
class Record:
    """One result of an earlier run."""

    run: int
    benchmark: str
    target: str
    toolchain: str
    verdict: str
    failed: bool
    flaky: bool
    slowdown: float | None
    build_seconds: float
    check_seconds: float
    timing_seconds: float
    date: str


def default_path() -> Path:
    return Path(os.environ.get(VARIABLE) or _in_cache())


def _in_cache() -> Path:
    return cache_dir() / "history.sqlite"


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, bool]]:
    """Open the history. Yields the connection, and whether the database is still empty."""
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as database:
            empty = not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            mark, version = (database.execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version"))
            if not empty and mark != _APPLICATION:
                raise InputError(f"{path} is a database, but not xlate's history")
            if version > VERSION:
                raise InputError(f"{path}: format version {version} is not known; this xlate reads up to {VERSION}")
            yield database, empty
    except sqlite3.Error as error:
        # A lock or a lack of permission is an OperationalError, and no fault of the file's.
        kind = InputError if isinstance(error, sqlite3.OperationalError) else _DamagedError
        raise kind(f"{path} cannot serve as history: {error}. --history names another file.") from error


def _text(name: str) -> str:
    return name.encode("utf-8", "backslashreplace").decode()


def append(path: Path, results: Sequence[Result]) -> None:
    with locked(path), _opened(path) as (database, empty):
        database.execute("PRAGMA journal_mode = DELETE")
        if empty:
            database.executescript(_SCHEMA)
        with database:
            date = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
            run = database.execute("INSERT INTO runs (date, xlate) VALUES (?, ?)", (date, __version__)).lastrowid
            for each in results:
                main = each.timings.main if each.timings else None
                name = _text(each.benchmark), each.target, each.port.toolchain
                outcome = each.verdict.value, each.failed, each.flaky, main and main.slowdown
                row = run, *name, *outcome, each.cost.build, each.cost.check, each.cost.timing
                database.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


class History:
    """The records of earlier runs, oldest first. A file that does not exist is an empty history."""

    def __init__(self, path: Path) -> None:
        self.records: list[Record] = []
        if path.exists():
            with _opened(path) as (database, empty):
                query = "SELECT results.*, date FROM results JOIN runs ON run = id ORDER BY results.rowid"
                self.records = [] if empty else [Record(*row) for row in database.execute(query)]
        self._by_project: dict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            if record.verdict != Verdict.ENV_FAILED:
                self._by_project[record.benchmark.partition("/")[0]].append(record)

    def _of(self, name: str, target: str, toolchain: str) -> list[list[Record]]:
        """The records of each program of a benchmark: with the toolchain, or else the one that was used last."""
        name, series = _text(name), defaultdict(list)
        records = [each for each in self._by_project.get(name.partition("/")[0], ()) if each.target == target]
        for record in records:
            if record.toolchain == (toolchain or records[-1].toolchain) and f"{record.benchmark}/".startswith(
                f"{name}/"
            ):
                series[record.benchmark].append(record)
        return list(series.values())

    def cost(self, name: str, target: str, toolchain: str = "") -> Cost | None:
        """The expected cost from a cold cache. The longest build on record counts, since a reused one took no time."""
        series = self._of(name, target, toolchain)
        costs = (
            Cost(max(each.build_seconds for each in own), own[-1].check_seconds, own[-1].timing_seconds)
            for own in series
        )
        return sum(costs, Cost()) if series else None

    def last_failure(self, name: str, target: str, toolchain: str = "") -> Record | None:
        """The latest record, if it is of a failure or a flaky pass."""
        return next((own[-1] for own in self._of(name, target, toolchain) if own[-1].failed or own[-1].flaky), None)


def load(path: Path, announce: Callable[[str], None]) -> History:
    """The history at `path`. A damaged one in the cache is set aside; one that the user named is an error."""
    try:
        return History(path)
    except _DamagedError:
        if path != _in_cache():
            raise
    aside = path.with_name(f"{path.name}.damaged")
    with locked(path):
        with contextlib.suppress(_DamagedError):
            return History(path)  # another run has begun it anew
        path.replace(aside)
    announce(f"xlate: warning: the history was damaged, and begins anew. The old one is {aside}")
    return History(path)


def estimates(costs: Sequence[Cost | None]) -> list[Cost]:
    """`costs` with the mean of the known ones in place of each None."""
    known = [cost for cost in costs if cost]
    parts = zip(*((cost.build, cost.check, cost.timing) for cost in known), strict=True)
    guess = Cost(*map(statistics.fmean, parts)) if known else _UNKNOWN_COST
    return [cost or guess for cost in costs]
