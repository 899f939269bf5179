"""A CMake project. CMake's file API names its programs, and CTest their arguments."""

import json
import os
from pathlib import Path
from typing import Any

from xlate.base.locations import cpu_count
from xlate.building.systems.base import BuildSystem, Executable
from xlate.project import projects

_API = Path(projects.SCRATCH_BUILD, ".cmake", "api", "v1")


class CMake(BuildSystem):
    """Builds by cmake and make."""

    def configure_steps(self) -> list[list[str]]:
        self.shell.require("cmake")
        directory, arguments = self.shell.directory, self.shell.settings.configure_args
        (directory / _API / "query").mkdir(parents=True)
        (directory / _API / "query" / "codemodel-v2").touch()
        # Some projects ask for the variable before CMake has looked for the compiler.
        nvcc = self.shell.environment.get("CUDACXX")
        compiler = [f"-DCMAKE_CUDA_COMPILER={nvcc}"] if self.shell.toolchain.name == "cuda-nvcc" else []
        return [["cmake", "-S", ".", "-B", projects.SCRATCH_BUILD, "-G", "Unix Makefiles", *compiler, *arguments]]

    def build_steps(self) -> list[list[str]]:
        jobs = f"--jobs={cpu_count()}"
        return [["make", "-C", projects.SCRATCH_BUILD, "--keep-going", jobs, *self.shell.settings.make_args]]

    def executables(self) -> list[Executable]:
        directory = self.shell.directory
        targets = (json.loads(path.read_text()) for path in sorted((directory / _API / "reply").glob("target-*.json")))
        built = directory / projects.SCRATCH_BUILD
        own = (target for target in targets if target["type"] == "EXECUTABLE" and not target.get("imported"))
        paths = [built / target["artifacts"][0]["path"] for target in own]
        listed = self.shell.run(["ctest", "--test-dir", projects.SCRATCH_BUILD, "--show-only=json-v1"])
        tests = json.loads(listed.stdout)["tests"] if listed.ok else []
        return [self._executable(path, [t for t in tests if t.get("command", [""])[0] == str(path)]) for path in paths]

    def _executable(self, path: Path, tests: list[dict[str, Any]]) -> Executable:
        """The program at `path`, with the arguments of its tests, except those that are meant to fail.

        Paths become relative, so that they fit both original and port.
        """
        settings = [{each["name"]: each["value"] for each in test["properties"]} for test in tests]
        kept = [
            (test, own) for test, own in zip(tests, settings, strict=True) if not {"WILL_FAIL", "DISABLED"} & {*own}
        ]
        directory, place = str(self.shell.directory), kept[0][1]["WORKING_DIRECTORY"] if kept else path.parent
        runs = (
            tuple(word.replace(directory, os.path.relpath(directory, place)) for word in test["command"][1:])
            for test, _ in kept
        )
        return Executable(os.path.relpath(path, directory), os.path.relpath(place, directory), tuple(runs))
