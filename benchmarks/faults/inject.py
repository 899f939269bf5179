"""Seed faults into ports, and count how many `xlate verify` catches. docs/figures.md has the method.

Each trial is a line in the --results file. A second run goes on where the first stopped.
"""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
import oracle
from mutations import KINDS, Fault, kernel_names, possible_faults

from xlate.cli import options
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate
from xlate.project import config
from xlate.rules.rules import RuleSet
from xlate.toolchains import find

_TOOLCHAINS = {"hip": "hip-emu", "sycl": "sycl-dpcpp"}
_CAUGHT = ("mismatch", "run-failed", "timeout")
Trial = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    project: Path
    target: str
    config_file: Path | None
    port: Path

    def verify(self, *words: str) -> dict[str, Any]:
        command = [sys.executable, "-m", "xlate", "verify", str(self.project), "--port", str(self.port), "--json", "-"]
        command += ["--toolchain", f"cuda-emu,{_TOOLCHAINS[self.target]}", *words]
        if self.config_file:
            command += ["--config", str(self.config_file)]
        result: dict[str, Any] = json.loads(subprocess.run(command, capture_output=True).stdout)["results"][0]
        return result

    def text_verdict(self) -> str:
        # A timed run keeps the probes in the build, so that it is not made again.
        return str(self.verify("--no-data-check", "--repeat", "1", "--warmup", "0", "--clocks", "wall")["verdict"])

    def observe(self, count: int) -> list[list[str]]:
        settings, toolchain = config.load(self.project, self.config_file), find.toolchain(_TOOLCHAINS[self.target])
        return oracle.observe(self.port, self.project, toolchain, settings, count)

    def make_port(self) -> None:
        shutil.rmtree(self.port, ignore_errors=True)
        write_port(translate([self.project], RuleSet(self.target)), self.port)

    def faults(self, seed: int) -> Iterator[Fault]:
        """The kinds take turns."""
        chance = random.Random(f"{seed} {self.project.name} {self.target}")
        found = list(possible_faults(self.port, kernel_names(self.project)))
        chance.shuffle(found)
        by_kind = [[fault for fault in found if fault.kind == kind] for kind in chance.sample(KINDS, len(KINDS))]
        return filter(None, itertools.chain(*itertools.zip_longest(*by_kind)))

    def trials(self, count: int, seed: int) -> list[Trial]:
        self.make_port()
        sound, verdict = self.observe(3), self.verify("--repeat", "0")["verdict"]
        common = {"program": self.project.name, "target": self.target}
        if not sound or verdict != "match":
            return [common | {"skipped": f"the sound port gives {verdict}" if sound else "the oracle does not build"}]
        common |= {"sound_text_verdict": self.text_verdict()}
        trials: list[Trial] = []
        for fault in self.faults(seed):
            self.make_port()
            fault.apply(self.port)
            if faulty := self.observe(1):
                result = self.verify("--repeat", "0")
                named = re.search(r"kernel `[^`<]*?(\w+)[^`\w:]*?(<[^`]*)?`", result["details"] + result["reason"])
                outcome = {"changed": oracle.has_changed(sound, faulty[0]), "text_verdict": self.text_verdict()}
                outcome |= {"verdict": result["verdict"], "reason": result["reason"], "named": named and named[1]}
                trials.append(common | asdict(fault) | outcome)
            if len(trials) == count:
                break
        return trials


def summary(trials: Sequence[Trial]) -> dict[str, int]:
    faults = [each for each in trials if "skipped" not in each]
    changed = [each for each in faults if each["changed"]]
    in_kernels = [each for each in changed if each["kernel"]]
    return {
        "ports skipped": len(trials) - len(faults),
        "faults": len(faults),
        "in programs that print no result": sum(each["sound_text_verdict"] == "inconclusive" for each in faults),
        "change the results": len(changed),
        "caught": sum(each["verdict"] in _CAUGHT for each in changed),
        "caught by text alone": sum(each["text_verdict"] in _CAUGHT for each in changed),
        "in kernels": len(in_kernels),
        "right kernel": sum(each["named"] == each["kernel"] for each in in_kernels),
        "reported, though the results are the same": sum(
            each["verdict"] in _CAUGHT for each in faults if not each["changed"]
        ),
    }


@click.command(help=__doc__)
@click.argument("projects", nargs=-1, type=options.DIRECTORY)
@click.option("--target", type=click.Choice(list(_TOOLCHAINS)), default="hip")
@click.option("--faults", default=5, help="In each port.")
@click.option("--seed", default=1)
@click.option("--results", required=True, type=click.Path(dir_okay=False, path_type=Path))
@options.config
@options.jobs
def main(
    projects: Sequence[Path], target: str, faults: int, seed: int, results: Path, config_file: Path | None, jobs: int
) -> None:
    trials = list(map(json.loads, results.read_text().splitlines())) if results.exists() else []
    done = {(each["program"], each["target"]) for each in trials}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool, results.open("a") as log:
        subjects = [
            Subject(project, target, config_file, Path(scratch, project.name, "port"))
            for project in projects
            if (project.name, target) not in done
        ]
        for new in pool.map(lambda subject: subject.trials(faults, seed), subjects):
            log.writelines(json.dumps(trial) + "\n" for trial in new)
            log.flush()
            trials += new
    print(json.dumps(summary(trials), indent=2))


if __name__ == "__main__":
    main()
