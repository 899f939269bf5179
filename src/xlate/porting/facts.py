"""What one source file contributes to the knowledge of its program."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xlate.base.ranges import Ranges
from xlate.cpp import limits
from xlate.cpp.syntax import directives, textures
from xlate.cpp.syntax.conditions import Macros, dead_code
from xlate.cpp.syntax.directives import Include, Macro
from xlate.cpp.syntax.structure import Declaration, Structure
from xlate.cpp.tokens import Span, Tokens, read_source
from xlate.rules.libraries import ported_api_pattern
from xlate.rules.rules import RuleSet

CUDA_LOOKING = ported_api_pattern()
HIP_COMPILER_MACROS = frozenset(
    "__HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVIDIA__ "
    "__HIP_PLATFORM_NVCC__ __AMDGCN__ __AMDGPU__ __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__".split()
)
# The compiler whose branches a port takes; support/hip/guards.h states the same versions.
_VERSIONS = {
    "CUDART_VERSION": 13000,
    "CUDA_VERSION": 13000,
    "__CUDACC_VER_MAJOR__": 13,
    "__CUDACC_VER_MINOR__": 0,
    **dict.fromkeys(HIP_COMPILER_MACROS),
}
_PLAIN_TEXEL = r"(unsigned |u)?(char|short|int|float)[124]?"
_PASSES: list[Macros] = [{**_VERSIONS, "__CUDA_ARCH__": None}, {**_VERSIONS, "__CUDA_ARCH__": 900}]
_DECIDED = frozenset({*_PASSES[0], "0", "1"})


class References:
    """Texture and surface references."""

    def __init__(self, texels: dict[str, str] | None = None) -> None:
        self.texels = texels or {}
        """By name, the type that a read gives, where that is a built-in one."""
        self.external: set[str] = set()
        self.own_kinds: set[str] = set()

    def update(self, other: "References") -> None:
        self.texels |= {name: texel * (self.texels.get(name, texel) == texel) for name, texel in other.texels.items()}
        self.external |= other.external
        self.own_kinds |= other.own_kinds


class FileFacts(NamedTuple):
    live_includes: Sequence[Include] = ()
    macros: Sequence[Macro] = ()
    declarations: Sequence[Declaration] = ()
    bases: Sequence[tuple[str, str]] = ()
    opened: frozenset[str] = frozenset()
    aliases: Sequence[tuple[str, str]] = ()
    """(new name, old name) of plain type aliases."""
    used: frozenset[str] = frozenset()
    dead: Sequence[Span] = ()
    references: References | None = None
    refusal: limits.Refusal | None = None


def parse(path: Path, charset: str | None) -> Structure | limits.Refusal:
    source = read_source(path) if path.stat().st_size <= limits.MAX_BYTES else None
    if source is None:
        return limits.TOO_LARGE
    if refusal := limits.refuse_text(source):
        return refusal
    tokens = Tokens(source, charset)
    return limits.TOO_DEEP if limits.is_too_deep(tokens) else Structure(tokens)


def gather(structure: Structure, rules: RuleSet) -> FileFacts:
    tokens, words = structure.tokens, structure.tokens.words
    conditions = (tokens.text[each.first : each.last] for each in tokens.directives if "if" in each.name)
    dead = [] if all(map(_DECIDED.isdisjoint, conditions)) else dead_code(tokens, _PASSES)
    is_dead = Ranges(dead).holds
    looking = (word for word in words if word[:2] == "cu" and CUDA_LOOKING.fullmatch(word))
    used = rules.names.intersection(words).union(rules.reserved.intersection(words), looking)
    return FileFacts(
        live_includes=[include for include in directives.includes(tokens) if not is_dead(tokens.start[include.token])],
        macros=[macro for macro in directives.macros(tokens) if not is_dead(tokens.start[macro.first])],
        declarations=[found for found in structure.declarations(used) if not is_dead(found.offset)],
        bases=structure.base_classes(),
        opened=frozenset(_opened_namespaces(tokens)),
        aliases=_type_aliases(tokens),
        used=used,
        dead=dead,
        references=_references(tokens) if "texture" in words or "surface" in words else None,
    )


def _references(tokens: Tokens) -> References:
    found = References()
    found.own_kinds = textures.defined_kinds(tokens)
    for written in textures.reference_types(tokens):
        element, *rest = map(
            tokens.source_of, tokens.split(written.index + 1, written.closer, templates=True) or [(0, 0)]
        )
        as_stored = re.fullmatch(_PLAIN_TEXEL, element) and rest[1:] in ([], ["cudaReadModeElementType"])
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
