"""The `setup.py` of a PyTorch extension. On ROCm, `CUDAExtension` stays, and gives hipcc the flags for "nvcc"."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit
from xlate.cpp.tokens import BOM
from xlate.porting.builds.compiler import BuildRewriter, Compiler, flag_uses
from xlate.project.builds.flags import LENIENCY
from xlate.project.builds.makefile import Word

_RULE = "setup-script"
_HOLDS_FLAGS = re.compile(r"(?i)nvcc|cuda_?(flag|arg)|^cc_flag|gencode")


class SetupScript(BuildRewriter):
    def __init__(self, shown: str, source: str, compiler: Compiler) -> None:
        super().__init__(shown, source, compiler)
        self._skipped = len(BOM) if source.startswith(BOM) else 0
        content = source[self._skipped :].encode("latin-1")
        self._starts = [0, *accumulate(map(len, content.splitlines(True)))]
        try:
            tree = ast.parse(content)
        except (SyntaxError, ValueError) as error:
            self._report(
                0, Code.UNSUPPORTED_BUILD, f"this is no valid Python ({error})", "Mend it and translate again."
            )
            return
        for node in ast.walk(tree):
            self._visit(node)
        for found in re.finditer(r"(?<![\"'\w])CUDA_HOME\b", source):
            self.edits.append(Edit(*found.span(), ("ROCM_HOME",), _RULE))

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant) and key.value == "nvcc":
                    self._flags_in(value)
                    end, added = self._span(value)[1], f" + {json.dumps(LENIENCY.split())}"
                    self.edits += [] if isinstance(value, ast.IfExp) else [Edit(end, end, (added,), _RULE)]
        elif isinstance(node, ast.keyword) and node.arg == "libraries":
            for listed in _lists(node.value):
                self._rewrite(listed, "-l")
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if _HOLDS_FLAGS.search(ast.unparse(target)) and not isinstance(node.value, ast.Dict):
                self._flags_in(node.value)
        elif (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Attribute)
            and _HOLDS_FLAGS.search(ast.unparse(node.func.value))
        ):
            self._method(node, node.func)

    def _method(self, call: ast.Call, method: ast.Attribute) -> None:
        """`flags.append("-gencode")` has its value in a call of its own, so each call adds what is left of it."""
        word = self._word(call.args[0], "") if method.attr == "append" and call.args else None
        if method.attr == "extend" and call.args:
            self._flags_in(call.args[0])
        elif word and (use := next(flag_uses([word]))) and (use.flag or word.text.startswith("arch=")):
            text = self._translated(use, use.flag) if use.flag and not use.flag.is_arch else ""
            if text is not None:
                start = self._span(method)[1] - len("append")
                self.edits.append(Edit(start, self._span(call)[1], (f"extend({json.dumps(text.split())})",), _RULE))

    def _flags_in(self, value: ast.AST) -> None:
        for listed in _lists(value):
            self._rewrite(listed, "")

    def _span(self, node: ast.expr) -> tuple[int, int]:
        start, end = self._starts[node.lineno - 1], self._starts[(node.end_lineno or 1) - 1]
        return self._skipped + start + node.col_offset, self._skipped + end + (node.end_col_offset or 0)

    def _word(self, node: ast.expr, prefix: str) -> Word:
        """What is computed stands for itself, after the text with which it starts."""
        first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
        text = prefix + first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else "?"
        return Word(text if first is node else f"{text}?", self._span(node)[0])

    def _rewrite(self, items: Sequence[ast.expr], prefix: str) -> None:
        """`prefix` makes a flag of each item."""
        ends = dict(map(self._span, items))
        for use in flag_uses([self._word(each, prefix) for each in items]):
            text = None if use.flag is None else "" if use.flag.is_arch else self._translated(use, use.flag)
            start, end = use.first.start, ends[use.last.start]
            if text and "?" in text:
                self._report(
                    start, Code.UNSUPPORTED_BUILD, "this flag of nvcc's has a computed value", "Write it for hipcc."
                )
            elif text:
                new = ", ".join(json.dumps(word.removeprefix(prefix)) for word in text.split())
                self.edits.append(Edit(start, end, (new,), _RULE))
            elif text is not None:
                comma = re.compile(r"\s*,\s*|").match(self._source, end)
                self.edits.append(Edit(start, comma.end() if comma else end, (), _RULE))


def _lists(value: ast.AST) -> Iterator[list[ast.expr]]:
    return (node.elts for node in ast.walk(value) if isinstance(node, ast.List | ast.Tuple))
