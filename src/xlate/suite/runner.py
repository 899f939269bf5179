"""Carry out tasks on this machine, with the cache, retries and expected failures."""

import contextlib
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from xlate.base.errors import XlateError
from xlate.building.reads.inputs import Inputs
from xlate.building.reads.witness import Witness
from xlate.checking.result import Cost, Result, Verdict
from xlate.checking.running.workshop import Workshop
from xlate.checking.verifier import Verification
from xlate.suite.cache import Kept, ResultCache
from xlate.suite.tasks import Options, Task
from xlate.tracing.library import library

Announce = Callable[[str], None]
_MAY_VARY = (Verdict.MISMATCH, Verdict.RUN_FAILED, Verdict.TIMEOUT, Verdict.BASELINE_FAILED)


class Runner:
    """What the tasks in one process share."""

    def __init__(self, options: Options) -> None:
        self.options, self.workshop = options, Workshop(options.request)
        self.cache = ResultCache(self.workshop, options)


class Work:
    """One task. Each of its two steps is stored as it ends, so an interrupted run goes on where it was."""

    result: Result
    _inputs: Inputs
    """Both are set by `check`."""

    def __init__(self, runner: Runner, task: Task, pair: tuple[str, str] | None = None) -> None:
        """Looks the task up in the cache. If work is left, bad input raises InputError here, before anything runs."""
        self._runner, self._task, self._pair = runner, task, pair or task.pair(runner.options)
        self._place = runner.cache.place(task.benchmark, self._pair)
        self._stored, self._witness = runner.cache.load(self._place), Witness()
        self.is_complete = bool(self._stored and self._stored.is_complete)
        if not self.is_complete:
            benchmark = replace(task.benchmark, witness=None if self._stored else self._witness)
            self._verification = Verification(runner.workshop, benchmark, *self._pair)

    def check(self) -> Result:
        if self._stored:
            self.result, self._inputs = self._stored.result, self._stored.inputs
            self.result.cached, self.result.path = True, str(self._task.benchmark.project)
        else:
            self._check_with_retries()
            self._inputs = self._witness.conclude()
            self.is_complete = not self._verification.is_to_be_timed(self.result)
            self._store()
        self.result.expected_to_fail = self._is_expected(self.result)
        return self.result

    def time(self) -> None:
        started = time.monotonic()
        self._verification.time(self.result)
        self.result.cost.timing, self.is_complete = time.monotonic() - started, True
        self._store()
        self.result.expected_to_fail = self._is_expected(self.result)

    def _is_expected(self, result: Result) -> bool:
        return any(expectation.covers(result) for expectation in self._task.expected)

    def _check_with_retries(self) -> None:
        # No benchmark is charged for what all of them share.
        runs = self._runner.workshop.check(self._pair[1]).health.state == "runs"
        with contextlib.suppress(XlateError, OSError):
            if runs and self._task.benchmark.settings.data_check:
                library()
        started, failures = time.monotonic(), list[Result]()
        result = first = self._verification.check()
        while result.verdict in _MAY_VARY and len(failures) < self._runner.options.retries:
            if self._is_expected(result):
                break
            failures.append(result)
            result = self._verification.check()
        result.attempts, result.flaky = len(failures) + 1, bool(failures) and result.passed
        if result.flaky:
            result.notes[:0] = [f"flaky: attempt {n} gave {r.verdict}: {r.reason}" for n, r in enumerate(failures, 1)]
            result.details, result.excerpts, result.log = first.details, first.excerpts, first.log
        built = (first.original.build_seconds or 0) + (first.port.build_seconds or 0)
        result.cost = Cost(built, max(time.monotonic() - started - built, 0))
        self.result = result

    def _store(self) -> None:
        result = self.result
        # Files that changed meanwhile would leave a result under the hash of others.
        unchanged = self._place == self._runner.cache.place(self._task.benchmark, self._pair)
        if self._place and unchanged and result.verdict is not Verdict.ENV_FAILED:
            with contextlib.suppress(OSError):
                self._runner.cache.store(self._place, Kept(result, self.is_complete, self._inputs))


def announce_result(announce: Announce, result: Result, done: int, total: int) -> None:
    for diagnostic in result.diagnostics:
        announce(str(diagnostic))
    announce(f"[{done}/{total}] {result.benchmark}: {result.summary}")


def carry_out(work: Sequence[Work], jobs: int, announce: Announce) -> list[Result]:
    """Check all tasks in parallel, and then time them one by one, when no build competes."""
    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(each.check) for each in work]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                announce_result(announce, future.result(), done, len(futures))
        finally:
            pool.shutdown(cancel_futures=True)
    timed = [each for each in work if not each.is_complete]
    for number, each in enumerate(timed, 1):
        announce(f"[{number}/{len(timed)}] timing {each.result.benchmark}")
        each.time()
    return [each.result for each in work]
