"""What a port has to know about `-finput-charset`. GCC converts sources from that character set, and clang does not."""

from collections.abc import Iterator

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp import encodings
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting.port import shown_path
from xlate.project.references import ProjectFiles

_ADVICE = "Save the sources as UTF-8, and take -finput-charset out of the build."


def charset_flags(project: ProjectFiles, target: str) -> Iterator[Diagnostic]:
    """A caveat for each -finput-charset that xlate did not follow, or that the port's compiler refuses."""
    for name, path in project.named_charsets.items():
        if not encodings.is_known(name):
            reason = f"xlate does not know the character set `{name}`, so it read the sources without it"
        elif not encodings.is_same(name, project.charset or "utf-8"):
            reason = f"the build names several character sets; all sources were read as {project.charset}, not {name}"
        elif project.charset and target != "cuda":
            reason = f"clang and icpx read only UTF-8, and refuse `-finput-charset={name}`"
        else:
            continue
        source = read_source(path)
        yield Diagnostic.at(shown_path(path), source, max(source.find(name), 0), Code.BUILD_FLAG, reason, _ADVICE)


def misread_characters(path: str, tokens: Tokens) -> Iterator[Diagnostic]:
    """A caveat for each place that means something else to clang than it does in the build's character set."""
    source, charset = tokens.source, tokens.charset
    if charset is None:
        return
    for offset in encodings.false_continuations(source, charset):
        reason = (
            f"this line ends in a {charset} character whose second byte is a backslash, so clang joins the next to it"
        )
        yield Diagnostic.at(path, source, offset, Code.FALSE_CONTINUATION, reason, _ADVICE)
    for text, offset in zip(tokens.text, tokens.start, strict=True):
        if not text.isascii():
            reason = f"this has {charset} characters, which GCC converts to UTF-8 and clang does not"
            yield Diagnostic.at(path, source, offset, Code.FALSE_CONTINUATION, reason, _ADVICE)
