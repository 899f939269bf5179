"""What the original's sources say of how it behaves."""

import functools
import re
from pathlib import Path

from xlate.building.stage import Stage
from xlate.checking.text.kernel_prints import kernel_patterns
from xlate.cpp.tokens import read_source
from xlate.emulator import stand_ins
from xlate.project import projects
from xlate.tracing.instrument import program_of

_DEVICE_QUERY = re.compile(r"multiProcessorCount|MultiProcessorCount|Occupancy|MemGetInfo|totalGlobalMem|\bmaxThreads")
_LAUNCH_WITHOUT_PROBE = re.compile(r"\b(thrust|cub)\b|\bcuLaunch")


class Traits:
    """Each is found out when it is first asked for."""

    def __init__(self, project: Path) -> None:
        self._project = project

    @functools.cached_property
    def _sources(self) -> dict[Path, str]:
        paths = filter(projects.is_source, Stage(self._project).files.values())
        return {path: read_source(path) for path in paths if path.is_file()}

    @functools.cached_property
    def adapts_to_device(self) -> bool:
        """Whether it asks for properties of the device, by which it may choose grids and sizes."""
        return any(map(_DEVICE_QUERY.search, self._sources.values()))

    @functools.cached_property
    def may_hide_launches(self) -> bool:
        """Whether it may run kernels that no probe sees."""
        return any(map(_LAUNCH_WITHOUT_PROBE.search, self._sources.values()))

    @functools.cached_property
    def math_libraries(self) -> list[str]:
        """Those that it uses and for which an emulator has a stand-in."""
        return stand_ins.included(self._sources)

    @functools.cached_property
    def kernel_prints(self) -> list[re.Pattern[str]]:
        """Patterns for the lines that its kernels print."""
        try:
            return kernel_patterns(program_of(self._project, list(self._sources), "cuda"))
        except RecursionError:
            return []
