"""Which of a program's classes do more than hold their bytes. Where tokens leave doubt, a class is taken to."""

from collections.abc import Callable, Iterator

from xlate.cpp.tokens import is_identifier
from xlate.porting.sycl.model import DeviceCode

_OWNING = frozenset({"vector", "string", "shared_ptr", "unique_ptr", "function"})


def constructed_classes(code: DeviceCode) -> set[str]:
    """Those with a constructor, or a default for a member."""
    return _matching(code, lambda name, words: "=" in words[1:] or "dim3" in words or _has(words, name, "(")) | {"dim3"}


def self_copying_classes(code: DeviceCode) -> set[str]:
    """Those with a copy constructor or a destructor."""

    def copies_itself(name: str, words: list[str]) -> bool:
        plain = [word for word in words if word != "const"]
        return (
            _has(plain, name, "(", name)
            or _has(plain, "~", name)
            or any(_has(plain, "::", w) or _has(plain, w, "<") for w in _OWNING)
        )

    return _matching(code, copies_itself)


def _has(words: list[str], *run: str) -> bool:
    return any(tuple(words[place : place + len(run)]) == run for place, word in enumerate(words) if word == run[0])


def _matching(code: DeviceCode, test: Callable[[str, list[str]], bool]) -> set[str]:
    """The classes that pass `test`, and those that have one of them as a part."""
    definitions = [(name, words) for name, words in _definitions(code) if name]
    names = {name for name, words in definitions if test(name, words)}
    parts = [
        (name, {word for word, after in zip(words, [*words[1:], ""], strict=True) if after != "*"})
        for name, words in definitions
        if words
    ]
    while more := {name for name, words in parts if name not in names and not names.isdisjoint(words)}:
        names |= more
    return names


def _definitions(code: DeviceCode) -> Iterator[tuple[str, list[str]]]:
    """The classes and type aliases, each with the words of its definition."""
    for tokens in (file.tokens for file in code.files):
        for index in tokens.find_any(("struct", "class", "typedef", "using")):
            text = tokens.text[index]
            if tokens.at(index - 1) in ("<", ",", "enum"):
                continue
            stop = index
            while tokens.at(stop) not in ("", ";", ")"):
                stop = (tokens.partner(stop) or stop) + 1 if tokens.text[stop] in ("{", "(") else stop + 1
            words = tokens.text[index + 1 : stop]
            if text == "typedef" and words:
                yield words[-1], words[:-1]
            elif "{" in words or words[1:2] == ["="]:
                head = words[: min(words.index(mark) for mark in ("{", ":", "=", "<") if mark in words)]
                name = next((word for word in reversed(head) if is_identifier(word) and word != "final"), "")
                yield name, words[len(head) :]
