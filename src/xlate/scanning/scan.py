"""Survey many programs, and add up what they use and what blocks them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from xlate.base.errors import InputError
from xlate.base.workers import parallel_map
from xlate.cpp.model.files import Sources
from xlate.porting.port import shown_path
from xlate.porting.tree.translation import Progress
from xlate.project import projects
from xlate.project.choices import Choices
from xlate.rules.rules import RuleSet
from xlate.scanning.results import STATUSES, Blocker, Scan, ScannedProgram, Tally, UnknownName
from xlate.scanning.survey import Survey, Use, survey
from xlate.scanning.topics import topic_of


def _programs(sources: Sequence[Path]) -> dict[Path, list[Path]]:
    """A project is a program. So is a directory with no build files, and so are the files named in one directory."""
    found: dict[Path, list[Path]] = {}
    for source in sources:
        if source.is_dir():
            found |= {
                project: [project] for project in projects.cuda_projects(projects.find_projects(source)) or [source]
            }
        else:
            siblings = [each for each in dict.fromkeys(sources) if each.parent == source.parent and not each.is_dir()]
            found.setdefault(source if len(siblings) == 1 else source.parent, siblings)
    for path, members in list(found.items()):
        files = (file for member in members for file in (projects.walk(member) if member.is_dir() else [member]))
        if not any(map(projects.is_source, files)) and len(found) == 1:
            raise InputError(f"{path} has no C++ or CUDA source to scan")
    return found


def scan(
    sources: Sequence[Path],
    rule_sets: Sequence[RuleSet],
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
    choices: Choices | None = None,
) -> Scan:
    found = _programs(sources)
    namesakes = Counter(path.name for path in found)
    surveys: dict[str, Survey] = {}
    programs = []
    for path, each in zip(
        found,
        parallel_map(
            partial(survey, choices=choices or Choices(), reader=Sources(keeps_all=True)),
            list(found.values()),
            rule_sets,
            min(jobs, len(found) // 4),
        ),
        strict=True,
    ):
        name = path.name if namesakes[path.name] == 1 else shown_path(path)
        surveys[name] = each
        programs.append(ScannedProgram(name, shown_path(path), each.targets))
        progress(len(programs), len(found))
    targets = [rules.target for rules in rule_sets]
    apis = _tally(surveys, targets, lambda use: use.name)
    families = _tally(surveys, targets, lambda use: topic_of(use.name, use.family).title)
    return Scan(targets, programs, apis, families, _blockers(programs, targets), _unknown(surveys))


def _tally(surveys: Mapping[str, Survey], targets: Sequence[str], key: Callable[[Use], str]) -> list[Tally]:
    tallies: dict[str, Tally] = {}
    for program, each in surveys.items():
        groups: dict[str, list[Use]] = {}
        for use in each.uses:
            groups.setdefault(key(use), []).append(use)
        for name, uses in groups.items():
            tally = tallies.setdefault(name, Tally(name, topic_of(uses[0].name, uses[0].family).title))
            tally.uses += sum(use.count for use in uses)
            tally.programs.append(program)
            for target in targets:
                worst = max((use.status.get(target, "ported") for use in uses), key=STATUSES.index)
                tally.status[target] = max(worst, tally.status.get(target, worst), key=STATUSES.index)
                tally.blocked[target] = tally.blocked.get(target, 0) + (worst == "unsupported")
    return sorted(tallies.values(), key=lambda tally: (-len(tally.programs), -tally.uses, tally.name))


def _blockers(programs: Iterable[ScannedProgram], targets: Sequence[str]) -> list[Blocker]:
    found: dict[tuple[str, str], Blocker] = {}
    for program in programs:
        for target, outlook in program.targets.items():
            for name in outlook.blockers:
                blocker = found.setdefault((target, name), Blocker(target, name, 0, []))
                blocker.unlocks += len(outlook.blockers) == 1
                blocker.programs.append(program.name)
    return sorted(found.values(), key=lambda b: (targets.index(b.target), -b.unlocks, -len(b.programs), b.name))


def _unknown(surveys: Mapping[str, Survey]) -> list[UnknownName]:
    found: dict[str, UnknownName] = {}
    for program, each in surveys.items():
        for name, place in each.unknown:
            unknown = found.setdefault(name, UnknownName(name, 0, [], place))
            unknown.uses += 1
            if program not in unknown.programs:
                unknown.programs.append(program)
    return sorted(found.values(), key=lambda each: (-len(each.programs), -each.uses, each.name))
