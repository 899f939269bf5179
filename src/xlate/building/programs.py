"""The programs of a tree that builds several."""

from collections import Counter
from pathlib import Path

import msgspec

from xlate.building.driver import build
from xlate.building.systems.methods import CONFIGURE_ONLY
from xlate.project import projects
from xlate.project.config import Settings
from xlate.toolchains import find


def several_of(project: Path, settings: Settings) -> dict[str, str]:
    """A label and the path of each program, or of the one that the settings name. Empty unless there are several.

    Only a configured project can tell, and the emulator is the toolchain that is always there to configure it with.
    """
    if projects.build_system(project) == "make":
        return {}
    whole = msgspec.structs.replace(settings, program=None)
    found = build(project, find.toolchain("cuda-emu"), whole, method=CONFIGURE_ONLY).executables
    names = Counter(each.name for each in found)
    chosen = [each for each in found if settings.program in (None, each.path, each.name) and len(found) > 1]
    return {each.name if names[each.name] == 1 else each.path: each.path for each in chosen}
