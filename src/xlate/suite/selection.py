"""Choose the benchmarks that fit into a time budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xlate.base.words import duration
from xlate.checking.result import Cost
from xlate.suite.discover import Listing
from xlate.suite.history import History, estimates

_START_SECONDS = 20
"""For the canaries and xlate's own libraries, from a cold cache. It is at most a tenth of the budget."""


@dataclass(frozen=True)
class Choice:
    """Whether a benchmark is taken, and why."""

    path: str
    taken: bool
    reason: str


@dataclass(frozen=True)
class Wishes:
    """The time budget, and what may be chosen for it."""

    budget: float
    jobs: int
    ports: Sequence[tuple[str, str]] = ()
    """Each target with a toolchain, or with "" for the one that was used last."""
    with_mpi: bool = False
    with_downloads: bool = False


def wall_seconds(costs: Sequence[Cost], jobs: int) -> float:
    """The time that these benchmarks need. Builds and checks share the jobs, and timed runs take turns."""
    shared = [cost.build + cost.check for cost in costs]
    return max([sum(shared) / jobs, *shared]) + sum(cost.timing for cost in costs)


def _obstacle(listing: Listing, wishes: Wishes) -> str:
    if listing.mpi and not wishes.with_mpi:
        return "needs MPI (--with-mpi lifts this)"
    if listing.data in ("download", "packed") and not wishes.with_downloads:
        verb = "downloaded" if listing.data == "download" else "unpacked"
        return f"needs {listing.missing[0]} to be {verb} (--with-downloads lifts this)"
    return f"its input {listing.missing[0]} is missing" if listing.data == "missing" else ""


def _costs(listings: Sequence[Listing], past: History, wishes: Wishes) -> Mapping[str, tuple[Cost, bool]]:
    """The cost of each benchmark by its path, and whether all of that was measured."""
    known = [[past.cost(each.name, *port) for each in listings] for port in wishes.ports]
    filled = list(map(estimates, known))
    return {
        each.path: (sum((costs[n] for costs in filled), Cost()), all(costs[n] for costs in known))
        for n, each in enumerate(listings)
    }


def select(listings: Sequence[Listing], past: History, wishes: Wishes) -> tuple[list[Choice], float]:
    """Every benchmark in the order of preference, and the time that those which are taken should need."""
    costs = _costs(listings, past, wishes)
    failures = {
        each.path: next(filter(None, (past.last_failure(each.name, *port) for port in wishes.ports)), None)
        for each in listings
    }
    start, choices, taken = min(_START_SECONDS, wishes.budget / 10), [], list[Cost]()

    def preference(listing: Listing) -> tuple[bool, bool, float, str]:
        cost, measured = costs[listing.path]
        return not failures[listing.path], not measured, cost.seconds, listing.path

    for listing in sorted(listings, key=preference):
        (cost, measured), failure = costs[listing.path], failures[listing.path]
        price = duration(cost.seconds)
        if not measured:
            price += " by estimate, as it has no history"
        obstacle = _obstacle(listing, wishes)
        if not obstacle and start + wall_seconds([*taken, cost], wishes.jobs) > wishes.budget:
            despite = ", though it failed last time" if failure else ""
            obstacle = f"over the budget{despite}: {price}"
        if failure:
            reason = f"{'failed' if failure.failed else 'was flaky'} last time ({failure.verdict}); {price}"
        else:
            reason = f"cheap enough: {price}"
        if not obstacle:
            taken.append(cost)
        choices.append(Choice(listing.path, not obstacle, obstacle or reason))
    return choices, start + wall_seconds(taken, wishes.jobs)
