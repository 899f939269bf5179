"""What one source file contributes to the knowledge of its program."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from xlate.rewrite.rules import RuleSet
from xlate.syntax import directives, textures
from xlate.syntax.conditions import Macros, dead_code
from xlate.syntax.directives import Include, Macro
from xlate.syntax.structure import Declaration, Structure
from xlate.syntax.tokens import Span, Tokens, read_source

CUDA_LOOKING = re.compile(r"(cuda|cublas|curand|cufft|cusparse|cusolver)[A-Z]\w+")
HIP_COMPILER_MACROS = frozenset(
    "__HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVIDIA__ "
    "__HIP_PLATFORM_NVCC__ __AMDGCN__ __AMDGPU__ __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__".split()
)
# The compiler whose branches a port takes; include/hip/guards.h states the same versions.
_VERSIONS = {
    "CUDART_VERSION": 13000,
    "CUDA_VERSION": 13000,
    "__CUDACC_VER_MAJOR__": 13,
    "__CUDACC_VER_MINOR__": 0,
    **dict.fromkeys(HIP_COMPILER_MACROS),
}
_PLAIN_TEXEL = re.compile(r"(unsigned |u)?(char|short|int|float)[124]?")
_PASSES: list[Macros] = [{**_VERSIONS, "__CUDA_ARCH__": None}, {**_VERSIONS, "__CUDA_ARCH__": 900}]
_VERSION_GUARD = re.compile(r"__CUDA_ARCH__|_VER|__HIP|__AMD|#\s*(el)?if\s+[(01]")


@dataclass
class References:
    """Texture and surface references."""

    texels: dict[str, str] = field(default_factory=dict)
    """By name, the type that a read gives, where that is a built-in one."""
    external: set[str] = field(default_factory=set)
    own_kinds: set[str] = field(default_factory=set)

    def update(self, other: "References") -> None:
        self.texels |= {name: texel * (self.texels.get(name, texel) == texel) for name, texel in other.texels.items()}
        self.external |= other.external
        self.own_kinds |= other.own_kinds


@dataclass
class FileFacts:
    includes: list[Include] = field(default_factory=list)
    live_includes: list[Include] = field(default_factory=list)
    macros: list[Macro] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    bases: list[tuple[str, str]] = field(default_factory=list)
    opened: set[str] = field(default_factory=set)
    aliases: list[tuple[str, str]] = field(default_factory=list)
    """(new name, old name) of plain type aliases."""
    used: set[str] = field(default_factory=set)
    dead: list[Span] = field(default_factory=list)
    references: References = field(default_factory=References)


def gather(path: Path, rules: RuleSet) -> FileFacts:
    source = read_source(path)
    if "\0" in source:
        return FileFacts()
    tokens = Tokens(source)
    dead = dead_code(tokens, _PASSES) if _VERSION_GUARD.search(source) else []

    def alive(offset: int) -> bool:
        return not any(start <= offset < end for start, end in dead)

    words = set(tokens.text)
    used = (words & rules.names) | (words & rules.reserved) | set(filter(CUDA_LOOKING.fullmatch, words))
    structure = Structure(tokens)
    includes = directives.includes(tokens)
    return FileFacts(
        includes=includes,
        live_includes=[include for include in includes if alive(tokens.start[include.token])],
        macros=[macro for macro in directives.macros(tokens) if alive(tokens.start[macro.first])],
        declarations=[found for found in structure.declarations(used) if alive(found.offset)],
        bases=structure.base_classes(),
        opened=_opened_namespaces(tokens),
        aliases=_type_aliases(tokens),
        used=used,
        dead=dead,
        references=References() if words.isdisjoint(textures.KINDS) else _references(tokens),
    )


def _references(tokens: Tokens) -> References:
    found = References(own_kinds=textures.defined_kinds(tokens))
    for written in textures.reference_types(tokens):
        element, *rest = map(
            tokens.source_of, tokens.split(written.index + 1, written.closer, templates=True) or [(0, 0)]
        )
        as_stored = _PLAIN_TEXEL.fullmatch(element) and rest[1:] in ([], ["cudaReadModeElementType"])
        names = [tokens.text[first] for first, _ in written.declarators] or [""]
        found.update(References(dict.fromkeys(names, element if as_stored else "")))
        found.external.update(names * ("extern" in written.specifiers))
    return found


def _opened_namespaces(tokens: Tokens) -> set[str]:
    opened = set()
    for index in tokens.find_all("using"):
        words = tokens.text[index + 1 : index + 12]
        words = words[: words.index(";")] if ";" in words else []
        if words[:1] == ["namespace"]:
            opened.add(words[-1])
    return opened


def _type_aliases(tokens: Tokens) -> list[tuple[str, str]]:
    typedefs = [(tokens.at(i + 2), tokens.at(i + 1)) for i in tokens.find_all("typedef") if tokens.at(i + 3) == ";"]
    usings = [(tokens.at(i + 1), tokens.at(i + 3)) for i in tokens.find_all("using") if tokens.at(i + 4) == ";"]
    return typedefs + usings
