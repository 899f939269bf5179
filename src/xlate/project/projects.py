"""What counts as a source file, a project and a suite."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from xlate.base.atomic import UNFINISHED
from xlate.base.errors import InputError

CUDA_UNITS = frozenset({".cu"})
HOST_UNITS = frozenset({".c", ".cc", ".cpp", ".cxx", ".c++", ".hip"})
HEADERS = frozenset({".cuh", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".inc", ".ipp", ".tcc", ".tpp", ".hcu"})
SOURCES = CUDA_UNITS | HOST_UNITS | HEADERS
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")

EXTERNAL = "_external"
"""Where a port has what its projects refer to outside their own directories."""
SUPPORT = "xlate_support"
"""Where a port has its support files."""
MERGE_BASES = ".xlate-base.zip"
"""Where a port keeps the text that xlate wrote, for later merges."""
SCRATCH_BUILD = "xlate-build"
"""CMake's build directory in a scratch copy."""

BACKUP = ".prehip"
"""What hipify-perl adds to the name of a file that it ports in place."""
MAX_DEPTH = 200

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})
_VENDORED = re.compile(r"(?i)(third|3rd)[-_]?party|extern(als?)?|vendor(ed)?|deps|submodules")
_MAKE_FRAGMENT = r"(?i)(gnu)?makefile([._-].*)?|make\.\w+|.*\.(mk|mak|make|am)(\.in)?"
_AUTOTOOLS_FILE = r"configure(\.ac|\.in)?|.*\.(m4|am|in)"
_CMAKE_PROJECT = rb"(?im)^(\xef\xbb\xbf)?[ \t]*project\s*\("
_VARIANT = re.compile(r"(.+)[-_](cuda|hip|sycl|omp|acc|opencl|ocl)")


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCES


def is_make_file(path: Path) -> bool:
    """Whether `path` is named like a Makefile or a fragment that one includes."""
    return re.fullmatch(_MAKE_FRAGMENT, path.name) is not None and (not is_source(path) or path.stem.lower() != "make")


def makefile_of(directory: Path) -> Path | None:
    return next((directory / name for name in MAKEFILES if (directory / name).is_file()), None)


def is_cmake_file(path: Path) -> bool:
    return (path.name == "CMakeLists.txt" or path.suffix == ".cmake") and path.is_file()


def is_configure_script(path: Path) -> bool:
    own_macros = path.suffix == ".m4" and path.name not in ("libtool.m4",)
    return path.name in ("configure", "configure.ac", "configure.in") or own_macros


def compiles_separately(cmake_source: str) -> bool:
    return re.search(r"CUDA_SEPARABLE_COMPILATION\s+(?i:ON|TRUE|YES|1)\b|-rdc[ =]true", cmake_source) is not None


def build_system(directory: Path, names: Collection[str] | None = None) -> str | None:
    """`autoconf`, `make` or `cmake`, the first that there is. A generated Makefile does not count.

    `names` are those in the directory, if they are at hand.
    """

    def has(*wanted: str) -> bool:
        return any((names is None or name in names) and (directory / name).is_file() for name in wanted)

    if has("configure", "configure.ac", "configure.in") and has("Makefile.in", "Makefile.am"):
        return "autoconf"
    if has(*MAKEFILES) and not (has("CMakeLists.txt") and (directory / "CMakeFiles").is_dir()):
        return "make"
    is_cmake = has("CMakeLists.txt") and re.search(_CMAKE_PROJECT, (directory / "CMakeLists.txt").read_bytes())
    return "cmake" if is_cmake else None


def level_times(paths: Iterable[Path]) -> None:
    """Give autotools' inputs and outputs one time, or make would try to run the autotools again on a fresh copy."""
    files = [p for p in paths if re.fullmatch(_AUTOTOOLS_FILE, p.name) and p.is_file() and not p.is_symlink()]
    if any(path.name == "configure" for path in files):
        newest = max(path.stat().st_mtime_ns for path in files)
        for path in files:
            os.utime(path, ns=(newest, newest))


def split_variant(name: str) -> tuple[str, str]:
    """`foo-cuda` as ("foo", "cuda"); a name with no such ending as (name, "")."""
    found = _VARIANT.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")


def ported_name(name: str, target: str) -> str:
    """The name of the port of the directory `name`: `foo-cuda` becomes `foo-hip`."""
    return name.removesuffix("cuda") + target if split_variant(name)[1] == "cuda" else name


def is_other_variant(directory: Path) -> bool:
    """Whether `directory` is another implementation of a CUDA project beside it, such as `foo-omp`."""
    stem, variant = split_variant(directory.name)
    return variant not in ("", "cuda") and directory.with_name(f"{directory.name[: len(stem) + 1]}cuda").is_dir()


def is_vendored(path: Path, project: Path) -> bool:
    """Whether a file of a project is in a directory for other people's code."""
    return path.is_relative_to(project) and any(map(_VENDORED.fullmatch, path.parts[len(project.parts) : -1]))


def is_ignored(name: str) -> bool:
    return name in _VERSION_CONTROL or name == MERGE_BASES or name.endswith(UNFINISHED)


def _check_depth(directory: Path) -> None:
    if len(directory.parts) > MAX_DEPTH:
        raise InputError(f"{directory} is over {MAX_DEPTH} directories deep")


def walk(root: Path, skip: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file, symbolic link and empty directory under `root`, in order.

    Links are not followed, and CMake's build directories are left out, apart from xlate's own.
    """
    _check_depth(root)
    with os.scandir(root) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    if not entries:
        yield root
    for entry in entries:
        path = root / entry.name
        if is_ignored(entry.name) or path in skip:
            continue
        if entry.is_dir(follow_symlinks=False):
            is_build = (path / "CMakeCache.txt").is_file() and not (path / "CMakeLists.txt").is_file()
            if entry.name == SCRATCH_BUILD or not is_build:
                yield from walk(path, skip)
        elif entry.is_symlink() or entry.is_file():
            yield path


def _is_loop(link: Path) -> bool:
    """Whether a link leads to a directory that holds it, or holds one of the links by which it was reached."""
    target = os.path.realpath(link)
    return any(Path(os.path.realpath(parent)).is_relative_to(target) for parent in link.parents)


def leads_elsewhere(path: Path, homes: Iterable[Path]) -> bool:
    """Whether `path` is a link to a directory outside all of `homes`, and can be followed without a loop."""
    if not (os.path.islink(path) and os.path.isdir(path)) or _is_loop(path):
        return False
    target = path.resolve()
    return not any(target.is_relative_to(home.resolve()) for home in homes)


def as_reached(real: Path, link: Path) -> Path:
    """The path without links `real`, spelled through the nearest directory above `link` that holds it."""
    for parent in link.parents:
        if real.is_relative_to(home := os.path.realpath(parent)):
            return parent / real.relative_to(home)
    return real


def walk_linked(
    root: Path, skip: frozenset[Path], within: tuple[Path, ...] = (), is_wanted: Callable[[Path], bool] = is_source
) -> Iterator[Path]:
    """As `walk`, but a link to a directory elsewhere counts as that directory if it has a file that is wanted.

    By default those are sources, which need porting. `within` are the directories that are being walked already.
    """
    if os.path.islink(root):
        real = root.resolve()
        skip |= {root / each.relative_to(real) for each in skip if each.is_relative_to(real)}
    for path in walk(root, skip):
        yield from followed(path, skip, (*within, root), is_wanted)


def followed(
    path: Path, skip: frozenset[Path], within: tuple[Path, ...], is_wanted: Callable[[Path], bool] = is_source
) -> list[Path]:
    """What `walk_linked` has in the place of `path`."""
    linked = list(walk_linked(path, skip, within, is_wanted)) if leads_elsewhere(path, (*within, *skip)) else []
    return linked if any(map(is_wanted, linked)) else [path]


def find_projects(root: Path, skip: frozenset[Path] = frozenset()) -> list[Path]:
    """The projects at or under `root`: the topmost directories that have a build system.

    One with no source beside it, over several `*-cuda` directories, only drives a suite. Links are followed. Where
    several paths lead to one project under one name, the first counts, and that without a link comes first.
    """
    found, home = _find_projects(root, skip), root.resolve()
    real = {path: path.resolve() for path in found}
    first: dict[tuple[Path, str], Path] = {}
    for path in sorted(found, key=lambda path: real[path] != home / path.relative_to(root)):
        first.setdefault((real[path], path.name), path)
    return [path for path in found if first[real[path], path.name] == path]


def _find_projects(root: Path, skip: frozenset[Path]) -> list[Path]:
    _check_depth(root)
    with os.scandir(root) as scan:
        names = {
            entry.name: leads_elsewhere(root / entry.name, skip) if entry.is_symlink() else entry.is_dir()
            for entry in scan
        }
    children = [root / name for name in sorted(names) if names[name] and name[0] != "." and root / name not in skip]
    system = build_system(root, names)
    members = children if system != "cmake" else list(filter(build_system, [*children, *root.glob("*/*cuda")]))
    drives_suite = system != "autoconf" and sum(split_variant(child.name)[1] == "cuda" for child in members) > 1
    if system and (not drives_suite or any(is_source(Path(name)) for name in names)):
        return [root]
    return [
        project
        for child in children
        if child.name != EXTERNAL and not is_other_variant(child)
        for project in _find_projects(child, skip)
    ]


def require_projects(root: Path) -> list[Path]:
    found = find_projects(root) if root.is_dir() else []
    if not found:
        raise InputError(f"{root} has no Makefile, CMakeLists.txt or configure script, nor has any directory under it")
    return found


def cuda_projects(found: list[Path]) -> list[Path]:
    """`found` without other implementations, such as `foo-omp`, if any of them is named `*-cuda`."""
    variants = [split_variant(project.name)[1] for project in found]
    return [p for p, variant in zip(found, variants, strict=True) if variant in ("", "cuda") or "cuda" not in variants]


def normalized(path: Path) -> Path:
    """`path` with `.` and `..` folded away, without a look at the disk."""
    return Path(os.path.normpath(path))


def reached(path: str) -> str:
    """`path` with `.` and `..` folded away as the system does it: after a link, `..` leads above the link's target."""
    start, *rests = re.split(r"/\.\.(?=/|$)", path)
    for rest in rests:
        start = os.path.normpath(start or "/")
        start = os.path.join(os.path.realpath(start) if os.path.islink(start) else start, "..") + rest
    return os.path.normpath(start)


def is_build_product(path: Path) -> bool:
    """Whether `path` is an object file, or a binary with CUDA code in it. make would take a copy for up to date."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(18)
        if not head.startswith((b"\x7fELF", b"!<arch>")):
            return False
        return head[16:] == b"\x01\x00" or b".nv_fatbin" in file.read()
