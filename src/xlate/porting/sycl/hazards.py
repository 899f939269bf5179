"""Code that needs no translation, but that DPC++ rejects or runs differently."""

import re
from bisect import bisect_left

from xlate.base.diagnostics import Code
from xlate.base.ranges import Ranges
from xlate.cpp.tokens import Span, Tokens, is_identifier
from xlate.porting.sycl.expressions import calls
from xlate.porting.sycl.model import SourceFile

_STARRED_FORMAT = re.compile(r"%[-+ #\d.]*\*")
_GENERATOR = re.compile(r"(?i)rand|distr|uniform|gauss|^dist?$")


def check_hazards(file: SourceFile) -> None:
    for check in (_check_storage, _check_permutations, _check_formats, _check_argument_order):
        check(file)


def _check_storage(file: SourceFile) -> None:
    tokens, unit = file.tokens, file.unit
    qualified = {index for found in file.variables if found.declared for index in range(*found.declared.specifiers)}
    # Another `#if` branch may have a second head for the same body.
    qualified.update(index for function in file.functions for index in range(function.first, function.name_index))
    for index in tokens.find_any(("new", "static")):
        function = file.function_at(index)
        if function and function.body and index >= function.body[0]:
            text, words = tokens.text[index], tokens.text[max(index - 1, 0) : index + 4]
            if text == "new" and tokens.at(index + 1) != "(" and tokens.at(index - 1) != "operator":
                reason = "`new` needs a heap, which SYCL kernels lack"
                unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Allocate before the launch.")
            elif text == "static" and {"const", "constexpr"}.isdisjoint(words) and index not in qualified:
                reason = "a SYCL kernel cannot have a static variable that changes"
                unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Make it a __device__ variable of the file.")


def _check_permutations(file: SourceFile) -> None:
    """`s[place[t]] = s[t]` is a race, which a GPU forgives within a warp: its lanes all read before any writes."""
    tokens = file.tokens
    shared = (found for variable in file.variables if "__shared__" in variable.words and (found := variable.declared))
    names = {tokens.text[declarator.name] for declared in shared for declarator in declared.declarators}
    for target in tokens.find_any(names):
        name = tokens.text[target]
        closer = tokens.closer(target + 1) if tokens.at(target + 1) == "[" else None
        if closer is None or tokens.text[closer + 1 : closer + 4] != ["=", name, "["]:
            continue
        end = tokens.closer(closer + 3) or closer
        places = tokens.text[target + 2 : closer], tokens.text[closer + 4 : end]
        if tokens.at(end + 1) == ";" and places[0] != places[1] and "[" in places[0] + places[1]:
            reason = (
                f"if threads permute `{name}` here together, they count on a warp keeping step, which a CPU does not"
            )
            file.unit.report(target, Code.LOCKSTEP, reason, "Read into a variable, then synchronise, then write.")


def _check_formats(file: SourceFile) -> None:
    tokens = file.tokens
    for index in tokens.find_all("printf"):
        listed = tokens.arguments(index + 1)
        written = tokens.source_of(listed[0][0]).replace("%%", "") if listed and listed[0] else ""
        if _STARRED_FORMAT.search(written) and file.unit.is_device_code(index):
            reason = "`printf` on CPUs and Intel GPUs misreads a `*` for a width or precision"
            file.unit.report(index, Code.API_DIFFERS, reason, "Write the number into the format.")


def _statement_around(tokens: Tokens, index: int) -> Span:
    first, stop = index, index
    while tokens.at(first - 1) not in ("", ";"):
        first -= 1
    while tokens.at(stop) not in ("", ";"):
        stop += 1
    return first, stop


def _check_argument_order(file: SourceFile) -> None:
    """g++, which compiles nvcc's host code, evaluates a call's arguments from the last, and icpx from the first."""
    tokens = file.tokens
    generators = filter(is_identifier, filter(_GENERATOR.search, tokens.words))
    draws = [index for index in tokens.find_any(list(generators)) if tokens.at(index + 1) == "("]
    around = Ranges(_statement_around(tokens, index) for index in draws)
    for name, arguments, _ in (call for span in around.spans() for call in calls(tokens, span)):
        drawing = sum(bisect_left(draws, first) < bisect_left(draws, stop) for first, stop in arguments)
        if drawing > 1 and not file.unit.is_device_code(name):
            reason = "these arguments seem to draw random numbers, and icpx evaluates them in another order than g++"
            file.unit.report(
                name, Code.ARGUMENT_ORDER, reason, "Draw them in separate statements to get the same data."
            )
