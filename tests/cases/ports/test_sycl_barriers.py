"""Random kernels whose threads leave barriers behind, on the SYCL CPU device against the emulator.

CUDA defines such a kernel only if a thread that skips a barrier reaches no later one. So a branch or loop that splits
the block is the last thing with a barrier in its kernel.
"""

import os
import random

from helpers import MAKEFILE, write, xlate

KERNELS = 24


class Generator:
    def __init__(self, seed):
        self.random, self.names = random.Random(seed), 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def varying(self):
        n = self.random.randrange(2, 9)
        return self.random.choice([f"t % {n} == 1", f"x % {n + 3} == 0", f"t > {n * 6}", f"in[t] % {n + 2} == 2"])

    def plain(self, in_loop):
        name = self.name()
        choices = [
            f"x = x * 3 + {self.random.randrange(9)};",
            f"const unsigned {name} = in[t] + x; x += {name} >> 2;",
            "out[t] += x;",
            f"if ({self.varying()}) return;",
            f"if ({self.varying()}) {{ out[t] ^= x; return; }} else x++;",
            f"for (int {name} = 0; {name} < 3; ++{name}) {{ if (x % 23 == {name}) return; x += {name}; }}",
            f"for (int {name} = 0; {name} < t; ++{name}) {{ if ({name} > 2) break; x += 5; }}",
        ]
        return self.random.choice(choices + [f"if ({self.varying()}) break;"] * 2 * (in_loop == "last"))

    def exchange(self):
        return self.random.choice(
            [
                "s[t] = x; __syncthreads(); x += s[(t + 5) % 48]; __syncthreads();",
                "x += pass(s, x + in[t]);",
                "x += __syncthreads_count(x & 1);",
            ]
        )

    def block(self, depth, last, in_loop=""):
        """`last` says that no barrier follows this block."""
        parts = [self.plain(in_loop) for _ in range(self.random.randrange(3))] + [self.exchange()]
        name = self.name()
        if depth:
            inner, tail = self.block(depth - 1, False), self.block(depth - 1, last, in_loop)
            loop = self.block(depth - 1, False, "last")
            choices = [
                f"for (int {name} = 0; {name} < n; ++{name}) {{ {inner} }}",
                f"if (n > 1) {{ {tail} }} else x = 0;",
                f"int {name} = 0; do {{ if ({name}++ == 1) continue; {inner} }} while ({name} < 3);",
            ]
            splitting = [
                f"if (!({self.varying()})) {{ {tail} }} else x += 7;",
                f"for (int {name} = t; {name} < 100; {name} += 48) {{ {loop} }}",
                f"int {name} = x % 3; while ({name}-- > 0) {{ {loop} }}",
            ]
            parts.append(self.random.choice(splitting + choices[:1] if last else choices))
        return "\n".join([*parts, self.plain("")])


def program(seed):
    generator = Generator(seed)
    kernels = [
        f"""__global__ void k{number}(const unsigned *in, unsigned *out, int n) {{
          __shared__ unsigned s[48];
          const int t = threadIdx.x + threadIdx.y * blockDim.x;
          unsigned x = in[t];
          s[t] = 0;
          __syncthreads();
          {generator.block(2, True)}
          out[t] += x;
        }}"""
        for number in range(KERNELS)
    ]
    launches = "".join(
        f"k{n}<<<1, dim3({'48' if n % 2 else '8, 6'})>>>(data, data + 48, 2); show();" for n in range(KERNELS)
    )
    return f"""
        #include <cstdio>
        unsigned *data;
        __device__ unsigned pass(unsigned *s, unsigned x) {{
          const int t = threadIdx.x + threadIdx.y * blockDim.x;
          s[t] = x;
          __syncthreads();
          const unsigned next = s[(t + 1) % 48];
          __syncthreads();
          return next;
        }}
        {chr(10).join(kernels)}
        void show() {{
          unsigned hash = 0;
          cudaDeviceSynchronize();
          for (int i = 48; i < 96; ++i) hash = hash * 31 + data[i], data[i] = 1;
          printf("%08x\\n", hash);
        }}
        int main() {{
          cudaMallocManaged(&data, 96 * sizeof *data);
          for (int i = 0; i < 96; ++i) data[i] = i * i % 101;
          {launches}
        }}
    """


def test_random_divergence_gives_the_emulators_results(tmp_path):
    source = write(tmp_path / "cuda", {"main.cu": program(os.environ.get("SEED", "1")), "Makefile": MAKEFILE})
    translated = xlate("syclify", source, "-o", tmp_path / "sycl")
    assert "0 unsupported, 0 caveats" in translated.stderr, translated.stderr
    original = xlate("run", source, "--toolchain", "cuda-emu")
    port = xlate("run", tmp_path / "sycl", "--toolchain", "sycl-dpcpp", "--device", "*:cpu", "--timeout", 200)
    assert len(set(original.stdout.split())) > KERNELS // 2, original.stderr
    assert port.stdout.split() == original.stdout.split(), port.stderr[-3000:]
