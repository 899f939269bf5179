"""The CUDA program that evaluates forms, and the files that it reads and writes."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from overloads import Form
from values import TYPES, Array, Type, arguments

MAKEFILE = """\
main: main.cu
\tnvcc -std=c++17 -O2 -arch=sm_90 main.cu -o main

answers: main
\t./main inputs.bin results.bin
\tnvidia-smi --id=0 --query-gpu=name --format=csv,noheader > device.txt
\tnvcc --version | sed -n 's/.*, V/nvcc /p' >> device.txt
"""
# A result is three words: two lanes, and the number of its type in this list.
RESULT_TYPES = [
    *(TYPES[name] for name in ("float", "double", "half", "bf16", "float2", "double2", "half2", "bf162")),
    *(
        Type(f"{'' if signed else 'u'}int{bits}_t", bits, signed=signed)
        for bits in (8, 16, 32, 64)
        for signed in (False, True)
    ),
]
_START = """\
#include <cstdio>
#include <type_traits>
#include <vector>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
{more}
typedef unsigned long long Word;

template <int Bytes> using Bits = std::conditional_t<Bytes == 1, unsigned char,
    std::conditional_t<Bytes == 2, unsigned short, std::conditional_t<Bytes == 4, unsigned, Word>>>;

template <class T, int Lanes> __device__ T load(const Word *in) {{
  Bits<sizeof(T) / Lanes> lanes[Lanes];
  for (int i = 0; i < Lanes; ++i) lanes[i] = in[i];
  T value;
  __builtin_memcpy((void *)&value, lanes, sizeof(T));
  return value;
}}
template <int Lanes, class T> __device__ void store(Word *out, T value, int type) {{
  Bits<sizeof(T) / Lanes> lanes[Lanes];
  __builtin_memcpy(lanes, (void *)&value, sizeof(T));
  for (int i = 0; i < Lanes; ++i) out[i] = lanes[i];
  out[2] = type;
}}
template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type>
__device__ void put(Word *out, T value) {{
  store<1>(out, value, 8 + 2 * (sizeof(T) == 8 ? 3 : sizeof(T) / 2) + std::is_signed<T>::value);
}}
"""
_MAIN = """\
int main(int, char **argv) {{
  std::vector<Word> inputs({inputs}), results({results});
  FILE *from = fopen(argv[1], "rb"), *to = fopen(argv[2], "wb");
  if (!from || !to || fread(inputs.data(), 8, inputs.size(), from) != inputs.size()) return 2;
  Word *in, *out, *cells;
  cudaMalloc(&in, 8 * inputs.size());
  cudaMalloc(&out, 8 * results.size());
  cudaMalloc(&cells, 32 * {rows});
  cudaMemcpy(in, inputs.data(), 8 * inputs.size(), cudaMemcpyHostToDevice);
  cudaMemset(out, 0, 8 * results.size());
{launches}
  if (cudaMemcpy(results.data(), out, 8 * results.size(), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  fwrite(results.data(), 8, results.size(), to);
  return fclose(to) != 0 || cudaGetLastError() != cudaSuccess;
}}
"""


@dataclass(frozen=True)
class Answer:
    """What a form gave: bits by row and lane."""

    type: Type
    bits: Array


class Program:
    """One kernel for each signature, in which a thread evaluates all its forms on one row of arguments."""

    def __init__(self, forms: Sequence[Form]) -> None:
        ordered = sorted(forms, key=lambda form: form.signature)
        self._kernels = {key: list(group) for key, group in itertools.groupby(ordered, lambda form: form.signature)}
        self.forms = ordered
        """The line of each ends with its place in this list, as in `// form 12`."""

    def source(self) -> str:
        has_fp8 = any("fp8" in form.expression for form in self.forms)
        lines = [_START.format(more="#include <cuda_fp8.h>\n" if has_fp8 else "")]
        for number, kind in enumerate(each for each in RESULT_TYPES if each.real):
            lines.append(f"__device__ void put(Word *o, {kind.spelling} v) {{ store<{kind.lanes}>(o, v, {number}); }}")
        launches, inputs, results, places = [], 0, 0, itertools.count()
        for signature, forms in self._kernels.items():
            name, rows, last = "of_" + "_".join(signature), len(arguments(signature)), TYPES[signature[-1]].spelling
            lines += [f"\n__global__ void {name}(const Word *in, Word *out, Word *cells) {{"]
            lines += ["  const int row = blockIdx.x * blockDim.x + threadIdx.x;", f"  if (row >= {rows}) return;"]
            lines += [f"  in += row * {2 * len(signature)}, out += row * {3 * len(forms)};"]
            for place, kind in enumerate(TYPES[each] for each in signature):
                loaded = f"load<{kind.spelling}, {kind.lanes}>(in + {2 * place})"
                lines.append(f"  const {kind.spelling} {'abcd'[place]} = {loaded};")
            lines.append(f"  [[maybe_unused]] {last} x, y, *p = ({last} *)(cells + 4 * row);")
            lines.append("  [[maybe_unused]] int n;")
            lines += (
                f"  put(out + {3 * k}, {form.expression});  // form {next(places)}" for k, form in enumerate(forms)
            )
            lines.append("}")
            launches.append(f"  {name}<<<{-(-rows // 64)}, 64>>>(in + {inputs}, out + {results}, cells);")
            inputs, results = inputs + arguments(signature).size, results + 3 * rows * len(forms)
        most = max(len(arguments(signature)) for signature in self._kernels)
        return "\n".join(
            [*lines, "", _MAIN.format(inputs=inputs, results=results, rows=most, launches="\n".join(launches))]
        )

    def write(self, directory: Path) -> None:
        """A project whose program takes the paths of `inputs.bin` and of a file for the results."""
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "main.cu").write_text(self.source())
        (directory / "Makefile").write_text(MAKEFILE)
        (directory / "inputs.bin").write_bytes(b"".join(arguments(each).tobytes() for each in self._kernels))

    def answers(self, results: Path) -> dict[str, Answer]:
        """By the title of the form."""
        words, found = np.fromfile(results, "u8"), {}
        for signature, forms in self._kernels.items():
            shape = len(arguments(signature)), len(forms), 3
            block, words = np.split(words, [np.prod(shape)])
            for form, its in zip(forms, block.reshape(shape).swapaxes(0, 1), strict=True):
                kind = RESULT_TYPES[its[0, 2]]
                found[form.title] = Answer(kind, its[:, : kind.lanes])
        return found
