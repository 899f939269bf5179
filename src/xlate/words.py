"""Small pieces of messages."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """` Did you mean ...?`, or nothing if no known word is close."""
    import difflib

    close = difflib.get_close_matches(word, list(known), 1, cutoff)
    return f" Did you mean `{close[0]}`?" if close else ""


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"
