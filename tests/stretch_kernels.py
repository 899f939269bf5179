"""Kernels with barriers, for the emulator's loops over a block. Each body has `out`, `n`, `pair` and the shared `s`."""

BEFORE = """
#include <array>
struct Pair { int a, rest[2]; };
struct Preset { int value = 7; };
typedef int &Place;
typedef int Row[2];
constexpr int kTwo = 2;
enum { kThree = 3 };
"""
OPENING = "__shared__ int s[64]; const int t = threadIdx.y * blockDim.x + threadIdx.x; s[t] = t; __syncthreads();"
ROTATE = "{ int next = s[(t + 1) % 64]; __syncthreads(); s[t] = next; __syncthreads(); }"

IN_STRETCHES = {
    "tree": "for (int d = blockDim.x * 2; d > 0; d >>= 1) { if (t < d) s[t] += s[t + d]; __syncthreads(); }",
    "counter declared first": f"int i; for (i = 0; i < n; i++) {ROTATE} s[t] += i;",
    "counter's name used twice": f"for (int k = 0; k < n; ++k) {ROTATE} for (int k = 0; k < t; ++k) s[t] += k;",
    "branches": f"if (blockIdx.x % kTwo) {ROTATE} else if (n > kThree) {{ {ROTATE} {ROTATE} }} else __syncthreads();",
    "parameter counts down": f"while (n-- > 0) {ROTATE} do {ROTATE} while (++n < 1);",
    "member of a parameter": f"for (int i = 0; i < pair.a; ++i) {ROTATE}",
    "changed parameter": "n += t; __syncthreads(); s[t] = n;",
    "changed through a pointer": "int *p = &n; __syncthreads(); *p += t; __syncthreads(); s[t] = n;",
    "changed through an array": "int *p = pair.rest; __syncthreads(); p[1] = t; __syncthreads(); s[t] = pair.rest[1];",
    "changed through a reference": "int v = 1; { Place r = v; r = t; } __syncthreads(); s[t] = v;",
    "changed through a cast": "int v = 1; (int &)v = t; __syncthreads(); s[t] = v;",
    "changed through a choice": "int v = 1, w = 2; (t % 2 ? v : w) = t; __syncthreads(); s[t] = v * 100 + w;",
    "changed in a range": "Row r = {1, 2}; for (auto &e : r) e += t; __syncthreads(); s[t] = r[0] * r[1];",
    "elements of a class": "std::array<int, 2> a = {}, b = a; b[0] = t; __syncthreads(); s[t] = b[0] + a[1];",
    "arrays": "int a[kTwo][2] = {{t}}, *p = a[1]; __syncthreads(); p[1] = 5; __syncthreads();"
    "s[t] = a[0][0] + a[1][1] + sizeof a;",
    "member initializer": "Preset p; p.value += t; __syncthreads(); s[t] = p.value;",
    "constant size": "const int size = 3; int a[size]; a[2] = t; __syncthreads(); s[t] = a[2] * size;",
    "hidden name": "int v = t; __syncthreads(); { int v = 2 * t; __syncthreads(); s[t] = v; } s[t] += v;",
    "some return": f"out[blockIdx.x * 64 + t] = -1; if (t >= 40) return; {ROTATE}",
    "all return": "if (n == 5) return; const int q = 10 / (n - 5); __syncthreads(); s[t] = q;",
    "return ends the loop": "int left = t % 3; "
    "while (true) { out[blockIdx.x * 64 + t] += 1; if (!left--) return; __syncthreads(); }",
    "jumps inside a stretch": "for (int i = 0;; ++i) { switch (i) { case 0: continue; default: break; }"
    "s[t] += i; break; }",
    "dynamic shared memory": "extern __shared__ int more[]; more[63 - t] = t; __syncthreads(); s[t] = more[t];",
    "qualified pointer": "const int *const __restrict__ p = s + t; __syncthreads(); s[t] = *p + 1;",
    "literals": "float v = 0x1p-2f * 1'000 + 1e+1f + L'a' + u8\"b\"[0] + .5; __syncthreads(); s[t] = (int)v >> 1;",
    "unusual parameters": "out += t; __syncthreads(); out -= t; pair.*&Pair::a = t; __syncthreads(); s[t] = pair.a;",
    "local type": "typedef short Small; using Big = long; Small v = t; __syncthreads(); Big w = v; s[t] = w;",
}
ON_FIBERS = {
    "uneven loop": "for (int i = t; i < 100; i += 64) { s[t] += i; __syncthreads(); }",
    "bound in memory": f"for (int i = 0; i < s[2] % 1 + 2; ++i) {ROTATE}",
    "counter changed in the body": f"for (int i = 0; i < n; ++i) {{ {ROTATE} i += 1; }}",
    "break": f"for (int i = 0; i < n; ++i) {{ if (i == 2) break; {ROTATE} }}",
    "continue": f"for (int i = 0; i < n; ++i) {{ switch (i) {{ case 1: continue; }} {ROTATE} }}",
    "switch": f"switch (n) {{ case 5: {ROTATE} }}",
    "goto": f"if (n) goto end; {ROTATE} end: s[t] += 1;",
    "deduced type": "auto v = t * 2; __syncthreads(); s[t] = v;",
    "reference": "int &r = s[t]; __syncthreads(); r += 1;",
    "hidden reference": "Place r = s[t]; __syncthreads(); r += 1;",
    "constant beside a variable": "const int size = 2, v = t; int a[size]; a[1] = v; __syncthreads(); s[t] = a[1];",
    "constant in braces": "const int size{2}; __syncthreads(); std::array<int, size> a = {{t, 1}}; s[t] = a[1];",
    "size from the values": "int a[] = {t, 1}; __syncthreads(); s[t] = a[0] + a[1];",
    "shared in a branch": "if (t == 0) { __shared__ int one; one = 1; s[0] = one; } __syncthreads();",
    "barrier with a result": "s[t] += __syncthreads_count(t % 2);",
    "call": "atomicAdd(&s[0], 1); __syncthreads();",
}


def kernel(name, body):
    head = f"__global__ void {name}(int *__restrict__ out, int n, Pair pair)"
    return f"{head} {{\n{OPENING}\n{body}\nout[blockIdx.x * 64 + t] = s[t]; }}\n"
