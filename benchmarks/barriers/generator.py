"""Seeded CUDA kernels whose threads leave barriers behind, and the program that prints their checksums.

Each kernel has one defined result, because of three rules:

1. A thread that skips a barrier reaches no later one and touches no shared memory. It exits, and so counts as arrived.
2. The shared array is filled first. After that it is used only in exchanges, which write, wait, read and wait again.
   No thread leaves in the middle of one. The slot of a thread that has left keeps its last value.
3. A thread writes only its own element of the output.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import Template

import forms
from forms import Form

BLOCK_SHAPES = [(64, 1), (48, 1), (96, 1), (16, 4), (8, 6)]
DEPTH = 2
READY = "ready"

_MARKER = re.compile(r"// (?:Kernel (\d+)|The host)\b")
_HOST = Template("""\
// The host runs the kernels whose numbers are its arguments, or else all.
constexpr int BLOCKS = 3, ELEMENTS = BLOCKS * 96;
unsigned *device_in, *device_out;

bool prepare(int number, int argc, char **argv) {
  bool wanted = argc == 1;
  for (int i = 1; i < argc; ++i) wanted = wanted || atoi(argv[i]) == number;
  if (wanted) cudaMemset(device_out, 0, ELEMENTS * sizeof(unsigned));
  return wanted;
}

void report(int number) {
  unsigned values[ELEMENTS], checksum = 0;
  if (cudaGetLastError() != cudaSuccess) exit(1);
  if (cudaMemcpy(values, device_out, sizeof values, cudaMemcpyDeviceToHost) != cudaSuccess) exit(1);
  for (unsigned value : values) checksum = (checksum ^ value ^ (checksum >> 15)) * 16777619u;
  printf("%d %08x\\n", number, checksum);
  fflush(stdout);
}

int main(int argc, char **argv) {
  unsigned values[ELEMENTS];
  for (unsigned i = 0; i < ELEMENTS; ++i) values[i] = (i + 1) * 2654435761u >> 7;
  cudaMalloc(&device_in, sizeof values);
  cudaMalloc(&device_out, sizeof values);
  cudaMemcpy(device_in, values, sizeof values, cudaMemcpyHostToDevice);
  puts("$ready");
  fflush(stdout);
$launches
}
""")
_KERNEL = """
    __global__ void kernel$m(const unsigned *in, unsigned *out, int n) {
      __shared__ unsigned s[$size];
      const int t = threadIdx.x + threadIdx.y * blockDim.x;
      in += blockIdx.x * $size;
      out += blockIdx.x * $size;
      unsigned x = in[t];
      s[t] = t;
      __syncthreads();
      $body
      out[t] += x;
    }"""


@dataclass(frozen=True)
class Kernel:
    """A kernel's `source` with all its helpers, its qualified `name`, and the width and height of its blocks."""

    number: int
    source: str
    name: str
    shape: tuple[int, int]

    @property
    def launch(self) -> str:
        return f"{self.name}<<<BLOCKS, dim3{self.shape}>>>(device_in, device_out, 2);"


@dataclass(frozen=True)
class Place:
    """What the statements at some place in a kernel may do."""

    depth: int  # how many more levels may be nested
    last: bool  # no barrier comes after these statements
    leave: str = ""  # the statement after which a thread meets no barrier, if there is one
    in_loop: bool = False
    in_last_loop: bool = False  # no barrier comes after the innermost loop, so some threads may break out of it


class _Writer:
    """Writes one kernel, and collects the helpers that it needs."""

    def __init__(self, seed: int, number: int) -> None:
        self.random = random.Random(f"{seed}/{number}")
        self.number = number
        self.width, self.height = self.random.choice(BLOCK_SHAPES)
        self.has_namespace = self.chance(0.3)
        self.helpers: list[str] = []
        self.uses = 0
        # With so few forms, one helper is often called both where all threads arrive and where only some do.
        self.barriers = [self.pick(forms.BARRIERS) for _ in range(2)]
        self.exchanges = [self.pick(forms.EXCHANGES) for _ in range(2)]

    def kernel(self) -> Kernel:
        body = _lines(self.exchange(), "out[t] = x;", self.block(Place(DEPTH, last=True, leave="return;")))
        definition = self.statement(Form(_KERNEL), body=body)
        source = "\n\n".join([*self.helpers, definition])
        name = f"kernel_{self.number}"
        if self.has_namespace:
            source = f"namespace case_{self.number} {{\n{source}\n}}"
            name = f"case_{self.number}::{name}"
        return Kernel(self.number, _indented(f"// Kernel {self.number}\n{source}"), name, (self.width, self.height))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, table: dict[str, Form]) -> Form:
        return self.random.choice(list(table.values()))

    def use(self, form: Form, **values: str) -> tuple[str, str]:
        """Fills in a form and keeps its helpers. Returns its setup and its code."""
        self.uses += 1
        values["m"] = f"_{self.number}"
        values["k"] = "" if self.has_namespace else values["m"]
        values["u"] = str(self.uses)
        values["size"] = str(self.width * self.height)
        values["step"] = str(self.random.randrange(1, 40))
        helpers, setup, code = (
            Template(text).substitute(values).strip() for text in (form.helpers, form.setup, form.code)
        )
        if helpers and helpers not in self.helpers:
            self.helpers.append(helpers)
        return setup, code

    def statement(self, form: Form, **values: str) -> str:
        return _lines(*self.use(form, **values))

    def value(self, varying: bool) -> tuple[str, str]:
        """A small int, and its setup. It either differs between the threads of a block, or does not."""
        source = "blockIdx.x"
        if varying:
            source = "threadIdx.y" if self.height > 1 and self.chance(0.3) else "threadIdx.x"
        return self.use(self.pick(forms.DETOURS), source=source)

    def test(self, varying: bool) -> tuple[str, str]:
        """A condition that holds for a minority of the threads, or else of the blocks, and its setup."""
        if varying and self.chance(0.2):
            return "", self.random.choice(["x % 7 == 3", "in[t] % 5 == 2", "t >= 40"])
        setup, value = self.value(varying)
        if not varying:
            return setup, f"{value} == {self.random.randrange(3)}"
        modulus = self.random.randrange(4, 9)
        last_few = f"{value} >= {self.width - self.width // 3}"
        return setup, self.random.choice([f"{value} % {modulus} == {self.random.randrange(4)}", last_few])

    def exchange(self) -> str:
        """Statements that pass values between threads."""
        if self.chance(0.5):
            return self.statement(self.random.choice(self.exchanges))
        read = self.statement(Form("x = x * 3 + s[(t + $step) % $size];"))
        first, second = (self.statement(self.random.choice(self.barriers)) for _ in range(2))
        return _lines("s[t] = x;", first, read, second)

    def private_work(self) -> str:
        return self.statement(self.pick(forms.PRIVATE_WORK))

    def jump(self, place: Place) -> str:
        """A statement by which some threads, or whole blocks, skip what follows."""
        choices = []
        if place.leave:
            choices.append((True, self.pick(forms.EXITS)))
        if place.in_last_loop:
            choices.append((True, Form("if ($test) break;")))
        if place.in_loop:
            choices.append((False, Form(self.random.choice(["if ($test) break;", "if ($test) continue;"]))))
        if not choices:
            return ""
        varying, form = self.random.choice(choices)
        setup, test = self.test(varying)
        return _lines(setup, self.statement(form, test=test, leave=place.leave))

    def block(self, place: Place) -> str:
        """Statements with at least one exchange."""
        parts = []
        if self.chance(0.5):
            parts.append(self.private_work())
        if self.chance(0.45):
            parts.append(self.jump(place))
        if place.depth == 0 or self.chance(0.4):
            parts.append(self.exchange())
        if place.depth > 0:
            nestings: list[Callable[[Place], str]] = [self.branch, self.loop, self.loop, self.call]
            if place.leave:
                nestings.append(self.random.choice([self.branch_or_leave, self.checked_call]))
            inside = replace(place, depth=self.random.randrange(place.depth))
            if self.chance(0.25):
                parts.append(self.random.choice(nestings)(replace(inside, depth=0, last=False)))
            parts.append(self.random.choice(nestings)(inside))
        if self.chance(0.5):
            parts.append(self.private_work())
        return _lines(*parts)

    def branch(self, place: Place) -> str:
        """An `if` with barriers. It splits the block only if the threads that skip it meet no other barrier."""
        varying = place.last and self.chance(0.8)
        setup, test = self.test(varying)
        body = self.block(place)
        other = self.private_work() if varying else self.block(replace(place, depth=0))
        shapes = [f"if (!({test})) {{\n{body}\n}}", f"if ({test}) {{\n{other}\n}} else {{\n{body}\n}}"]
        return _lines(setup, self.random.choice(shapes))

    def branch_or_leave(self, place: Place) -> str:
        """An `if` with barriers, whose `else` leaves."""
        setup, test = self.test(varying=True)
        return _lines(setup, f"if (!({test})) {{", self.block(place), "} else {", "out[t] += x;", place.leave, "}")

    def loop(self, place: Place) -> str:
        """A loop with barriers. Its trips are uneven only if no barrier comes after it."""
        setup, value = self.value(varying=place.last and self.chance(0.75))
        body = self.block(replace(place, last=False, in_loop=True, in_last_loop=place.last))
        if self.chance(0.3):  # Any thread may `continue` once it has passed the trip's barriers.
            test_setup, test = self.test(varying=True)
            body = _lines(body, test_setup, f"if ({test}) continue;", self.private_work())
        return _lines(setup, self.statement(self.pick(forms.LOOPS), value=value, body=body))

    def call(self, place: Place) -> str:
        """A call of a function with barriers. Threads return early only if no barrier comes after the call."""
        body = self.block(Place(place.depth, place.last, leave="return;" if place.last else ""))
        return self.statement(self.pick(forms.CALLS), body=body)

    def checked_call(self, place: Place) -> str:
        """A call of a function with barriers, whose result says whether the thread is to leave."""
        inside = Place(place.depth, last=False, leave="return false;")
        body = _lines(self.jump(inside), self.block(inside))
        return self.statement(self.pick(forms.CHECKED_CALLS), body=body, leave=place.leave)


def _lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def _indented(source: str) -> str:
    """The source with each line indented by the braces that are open there."""
    lines = []
    depth = 0
    for line in map(str.strip, source.splitlines()):
        level = depth - 1 if line.startswith(("}", "public:")) else depth
        if not line or line.startswith("#"):
            level = 0
        lines.append("  " * level + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines)


def kernel(seed: int, number: int) -> Kernel:
    """A kernel that depends on nothing but its seed and number, so that it can be made again alone."""
    return _Writer(seed, number).kernel()


def program(kernels: Sequence[Kernel]) -> str:
    """A CUDA program that prints READY, and then a line with each kernel's number and checksum."""
    launches = [
        f"  if (prepare({each.number}, argc, argv)) {{\n    {each.launch}\n    report({each.number});\n  }}"
        for each in kernels
    ]
    host = _HOST.substitute(ready=READY, launches="\n".join(launches))
    return "\n\n".join(["#include <cstdio>\n#include <cstdlib>", *(each.source for each in kernels), host])


def owners(source: str) -> dict[int, int]:
    """For the lines of a program or of its port that belong to a kernel, that kernel's number."""
    found = {}
    owner = None
    for line_number, line in enumerate(source.splitlines(), start=1):
        if marker := _MARKER.match(line):
            owner = marker[1]
        if owner is not None:
            found[line_number] = int(owner)
    return found
