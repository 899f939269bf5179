"""The pieces of C++ that kernels are made of. To cover one more idiom, add a form to one of the tables.

Statements can use the thread's number `t` in its block, its running value `x`, the shared array `s`, the block's
`in` and `out`, and `n`, which is 2. All arithmetic on `x` is unsigned. These placeholders are filled in:

    $k       a suffix for helpers, which all uses in a kernel share; empty if the kernel has a namespace
    $m       the same for macros, and never empty
    $u       a number that belongs to this one use
    $size    the threads in a block
    $step    a distance between threads
    $source  the built-in variable that a detour carries
    $test    a condition that differs between threads
    $value   an int that came by a detour
    $body    generated statements
    $leave   the statement with which a thread leaves for good
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    """One way to write something: the `code` itself, statements to `setup` before it, and `helpers` at file scope."""

    code: str
    setup: str = ""
    helpers: str = ""


# Expressions of type int that have the value of $source.
DETOURS = {
    "direct": Form("int($source)"),
    "variable": Form("id$u", "const int id$u = $source;"),
    "assigned later": Form("id$u", "int id$u = 0;\nif (n > 0) id$u = $source;"),
    "array": Form("ids$u[1]", "const int ids$u[2] = {n, int($source)};"),
    "function": Form("index$u$k()", helpers="__device__ int index$u$k() { return $source; }"),
    "argument": Form("larger$k<int>($source, 0)", helpers="""
        template <typename T> __device__ T larger$k(T a, T b) { return a > b ? a : b; }"""),
    "member": Form("place$u.id", "Place$k place$u;\nplace$u.id = $source;", "struct Place$k { int id; };"),
    "constructor": Form("worker$u.rank()", "const Worker$u$k worker$u;", """
        class Worker$u$k {
          int rank_;
        public:
          __device__ Worker$u$k() : rank_($source) {}
          __device__ int rank() const { return rank_; }
        };"""),
    "member initialiser": Form("lane$u.id", "Lane$u$k lane$u;", """
        struct Lane$u$k {
          int id = $source;
          __device__ Lane$u$k() {}
        };"""),
    "setter": Form("cursor$u.get()", "Cursor$k cursor$u;\ncursor$u.seek($source);", """
        struct Cursor$k {
          int at = 0;
          __device__ void seek(int to) { this->at = to; }
          __device__ int get() const { return at; }
        };"""),
    "base class": Form("derived$u.get()", "Derived$k derived$u($source);", """
        struct Base$k {
          int id;
          __device__ int get() const { return id; }
        };
        struct Derived$k : Base$k {
          __device__ explicit Derived$k(int i) { id = i; }
        };"""),
    "functor": Form("where$u()", "Where$u$k where$u;", """
        struct Where$u$k {
          __device__ int operator()() const { return $source; }
        };"""),
    "reference": Form("id$u", "int id$u = 0;\nint &alias$u = id$u;\nalias$u = $source;"),
    "pointer": Form("id$u", "int id$u = 0;\nint *to$u = &id$u;\n*to$u = $source;"),
    "reference parameter": Form("id$u", "int id$u = 0;\nlocate$u$k(id$u);", """
        __device__ void locate$u$k(int &id) { id = $source; }"""),
    "pointer parameter": Form("id$u", "int id$u = 0;\nstore$k(&id$u, $source);", """
        __device__ void store$k(int *to, int value) { *to = value; }"""),
    "structured binding": Form("id$u", "const auto [id$u, count$u] = span$u$k();\nx += count$u;", """
        struct Span$u$k { int first, count; };
        __device__ Span$u$k span$u$k() { return {int($source), 4}; }"""),
    "capture by value": Form("get$u()", "const int id$u = $source;\nauto get$u = [=] { return id$u; };"),
    "capture by reference": Form("id$u", "int id$u = 0;\nauto set$u = [&] { id$u = $source; };\nset$u();"),
    "initialised capture": Form("get$u()", "auto get$u = [id = int($source)] { return id; };"),
    "conversion operator": Form("id$u", "Index$u$k id$u;", """
        struct Index$u$k {
          __device__ operator int() const { return $source; }
        };"""),
    "compound operator": Form("sum$u.total", "Sum$k sum$u{0};\nsum$u += $source;", """
        struct Sum$k { int total; };
        __device__ void operator+=(Sum$k &sum, int value) { sum.total += value; }"""),
    "macro": Form("ID$u$m", helpers="#define ID$u$m ((int)$source)"),
    "declaring macro": Form("id$u", "DECLARE$u$m(id$u)", "#define DECLARE$u$m(name) const int name = $source;"),
    "members of one name": Form("mine$u.id()", "Mine$u$k mine$u;\nOurs$u$k ours$u;\nx += ours$u.id();", """
        struct Ours$u$k {
          __device__ int id() const { return gridDim.x; }
        };
        struct Mine$u$k {
          __device__ int id() const { return $source; }
        };"""),
    "fields of one name": Form("own$u.id", "Own$k own$u{int($source)};\nAll$k all$u{n};\nx += all$u.id;", """
        struct Own$k { int id; };
        struct All$k { int id; };"""),
    "functions of one name": Form("near$u$k::id()", "x += far$u$k::id() + lane$u$k::id();", """
        namespace far$u$k { __device__ int id() { return gridDim.x; } }
        namespace near$u$k { __device__ int id() { return $source; } }
        namespace lane$u$k { __device__ int id() { return threadIdx.x % 32; } }"""),
    "using-declaration": Form("rank$u()", "using geometry$k::rank$u;", """
        namespace geometry$k { __device__ int rank$u() { return $source; } }"""),
}  # fmt: skip

# Statements that are one barrier, and touch no shared memory.
BARRIERS = {
    "plain": Form("__syncthreads();"),
    "vote": Form("x += __syncthreads_count(x & 1);"),
    "call": Form("wait$k();", helpers="__device__ void wait$k() { __syncthreads(); }"),
    "chain of calls": Form("outer$k();", helpers="""
        __device__ __forceinline__ void inner$k() { __syncthreads(); }
        static __device__ void middle$k() { inner$k(); }
        __device__ inline void outer$k() { middle$k(); }"""),
    "member": Form("team$u.sync();\ntimer$u.sync();", "Team$k team$u;\nTimer$k timer$u{x};", """
        struct Team$k {
          __device__ void sync() const { __syncthreads(); }
        };
        struct Timer$k {
          unsigned &ticks;
          __device__ void sync() const { ++ticks; }
        };"""),
    "static member": Form("Block$k::sync();", helpers="""
        struct Block$k {
          static __device__ void sync() { __syncthreads(); }
        };"""),
    "functor": Form("meet$u();", "Meet$k meet$u;", """
        struct Meet$k {
          __device__ void operator()() const { __syncthreads(); }
        };"""),
    "template": Form("sync_if$k<true>();", helpers="""
        template <bool Wanted> __device__ void sync_if$k() {
          if constexpr (Wanted) __syncthreads();
        }"""),
    "policy": Form("arrive$k<BlockWide$k>();", helpers="""
        struct BlockWide$k {
          static __device__ void wait() { __syncthreads(); }
        };
        template <class Policy> __device__ void arrive$k() { Policy::wait(); }"""),
    "named lambda": Form("sync$u();", "auto sync$u = [] { __syncthreads(); };"),
    "macro": Form("SYNC$m();", helpers="#define SYNC$m() __syncthreads()"),
    "macro with no semicolon": Form("BARRIER$m", helpers="#define BARRIER$m __syncthreads();"),
    "functions of one name": Form("block$k::fence();\nif (t % 2) thread$k::fence();", helpers="""
        namespace block$k { __device__ void fence() { __syncthreads(); } }
        namespace thread$k { __device__ void fence() { __threadfence_block(); } }"""),
}  # fmt: skip

# Statements that pass values through `s`. Each ends with a barrier, after which `s` may be written again.
EXCHANGES = {
    "function": Form("x = x * 3 + rotate$k(s, t, x, $step);", helpers="""
        __device__ unsigned rotate$k(unsigned *s, int t, unsigned value, int by) {
          s[t] = value;
          __syncthreads();
          const unsigned other = s[(t + by) % $size];
          __syncthreads();
          return other;
        }"""),
    "function template": Form("x += block_sum$k<unsigned, 32>(s, t, x);", helpers="""
        template <typename T, int Width> __device__ T block_sum$k(T *s, int t, T value) {
          s[t] = value;
          __syncthreads();
          for (int half = Width / 2; half > 0; half /= 2) {
            if (t < half) s[t] += s[t + half];
            __syncthreads();
          }
          const T sum = s[0];
          __syncthreads();
          return sum;
        }"""),
    "members": Form("tile$u.put(x);\nx = x * 5 + tile$u.take($step);", "Tile$k<unsigned> tile$u{s, t};", """
        template <typename T> struct Tile$k {
          T *data;
          int mine;
          __device__ void put(T value) {
            data[mine] = value;
            __syncthreads();
          }
          __device__ T take(int by) const {
            const T value = data[(mine + by) % $size];
            __syncthreads();
            return value;
          }
        };"""),
    "member defined outside": Form("x += ring$u->pass(t, x);", "Ring$k own$u{s}, *ring$u = &own$u;", """
        struct Ring$k {
          unsigned *slots;
          __device__ unsigned pass(int t, unsigned value);
        };
        __device__ unsigned Ring$k::pass(int t, unsigned value) {
          slots[t] = value;
          __syncthreads();
          value = slots[(t + 33) % $size];
          __syncthreads();
          return value;
        }"""),
    "functor": Form("x = x * 7 + Mirror$k{s}(t, x);", helpers="""
        struct Mirror$k {
          unsigned *s;
          __device__ unsigned operator()(int t, unsigned value) const {
            s[t] = value;
            __syncthreads();
            value = s[$size - 1 - t];
            __syncthreads();
            return value;
          }
        };"""),
    "constructor": Form("const Neighbour$k next$u(s, t, x);\nx = x * 3 + next$u.value;", helpers="""
        struct Neighbour$k {
          unsigned value;
          __device__ Neighbour$k(unsigned *s, int t, unsigned mine) {
            s[t] = mine;
            __syncthreads();
            value = s[(t + 1) % $size];
            __syncthreads();
          }
        };"""),
    "destructor": Form("""
        {
          Phase$k writing;
          s[t] = x;
        }
        {
          Phase$k reading;
          x = x * 3 + s[(t + $step) % $size];
        }""", helpers="""
        struct Phase$k {
          __device__ ~Phase$k() { __syncthreads(); }
        };"""),
    "constructor and destructor": Form("""
        {
          Published$k all(s, t, x);
          x = x * 5 + all[(t + $step) % $size];
        }""", helpers="""
        class Published$k {
          unsigned *s_;
        public:
          __device__ Published$k(unsigned *s, int t, unsigned value) : s_(s) {
            s_[t] = value;
            __syncthreads();
          }
          __device__ ~Published$k() { __syncthreads(); }
          __device__ unsigned operator[](int i) const { return s_[i]; }
        };"""),
    "operators": Form("pipe$u << x;\nx = x * 3 + pipe$u[(t + $step) % $size];", "Pipe$k pipe$u{s, t};", """
        struct Pipe$k {
          unsigned *s;
          int t;
          __device__ unsigned operator[](int i) const {
            const unsigned value = s[i];
            __syncthreads();
            return value;
          }
        };
        __device__ Pipe$k &operator<<(Pipe$k &pipe, unsigned value) {
          pipe.s[pipe.t] = value;
          __syncthreads();
          return pipe;
        }"""),
    "named lambda": Form("shift$u($step);\nshift$u(1);", """
        auto shift$u = [&](auto by) {
          s[t] = x;
          __syncthreads();
          x = x * 3 + s[(t + by) % $size];
          __syncthreads();
        };"""),
    "callback between barriers": Form("""
        in_step$k([&] { s[t] = x; });
        in_step$k([&] { x = x * 3 + s[(t + $step) % $size]; });""", helpers="""
        template <class Work> __device__ void in_step$k(Work work) {
          work();
          __syncthreads();
        }"""),
    "macro of statements": Form("SWAP$m(x, $step);", helpers=r"""
        #define SWAP$m(value, by) \
          do { \
            s[t] = value; \
            __syncthreads(); \
            value = value * 3 + s[(t + (by)) % $size]; \
            __syncthreads(); \
          } while (0)"""),
    "macros with no semicolon": Form("PUT$m(x)\nTAKE$m(x, $step)", helpers="""
        #define PUT$m(value) s[t] = value; __syncthreads();
        #define TAKE$m(value, by) { value += s[(t + (by)) % $size]; __syncthreads(); }"""),
    "macro with a loop": Form("SCAN$m(x)", helpers=r"""
        #define SCAN$m(value) \
          for (int by = 1; by < 8; by *= 2) { \
            s[t] = value; \
            __syncthreads(); \
            if (t >= by) value += s[t - by]; \
            __syncthreads(); \
          }"""),
}  # fmt: skip

# Statements after which the threads that pass $test have left.
EXITS = {
    "plain": Form("if ($test) $leave"),
    "with a result": Form("if ($test) {\nout[t] ^= x;\n$leave\n} else {\nx++;\n}"),
    "in a loop": Form("for (int i$u = 0; i$u < 3; ++i$u) {\nx += i$u;\nif (i$u == 1 && $test) $leave\n}"),
    "macro": Form("LEAVE_IF$u$m($test);", helpers="#define LEAVE_IF$u$m(test) do { if (test) $leave } while (0)"),
    "macro with barriers": Form("STEP_UNLESS$u$m($test)", helpers=r"""
        #define STEP_UNLESS$u$m(test) \
          if (test) $leave \
          s[t] = x; \
          __syncthreads(); \
          x = x * 3 + s[(t + $step) % $size]; \
          __syncthreads();"""),
}  # fmt: skip

# Statements with no barrier and no shared memory.
PRIVATE_WORK = {
    "arithmetic": Form("x = x * 3 + $step;"),
    "declaration": Form("const unsigned v$u = in[t] + x;\nx += v$u >> 2;"),
    "output": Form("out[t] = out[t] * 3 + x;"),
    "atomic": Form("atomicAdd(&out[t], x);"),
    "uneven loop": Form(
        "for (int i$u = 0; i$u < t; ++i$u) {\nif (i$u == 1) continue;\nif (i$u > 3) break;\nx += 5;\n}"
    ),
}

_PARAMETERS = "unsigned *s, int t, unsigned &x, const unsigned *in, unsigned *out, int n"
_ARGUMENTS = "s, t, x, in, out, n"

# Ways to run $body once as a function of its own, from which a thread can `return`.
CALLS = {
    "function": Form(
        f"stage$u$k({_ARGUMENTS});", helpers=f"__device__ void stage$u$k({_PARAMETERS}) {{\n$body\n}}"
    ),
    "member": Form(
        "job$u.run(x);",
        "Job$u$k job$u{s, t, in, out, n};",
        "struct Job$u$k {\nunsigned *s;\nint t;\nconst unsigned *in;\nunsigned *out;\nint n;\n"
        "__device__ void run(unsigned &x) {\n$body\n}\n};",
    ),
    "functor passed on": Form(
        f"apply$u$k(Step$u$k(), {_ARGUMENTS});",
        helpers=f"struct Step$u$k {{\n__device__ void operator()({_PARAMETERS}) const {{\n$body\n}}\n}};\n"
        f"template <class F> __device__ void apply$u$k(F f, {_PARAMETERS}) {{ f({_ARGUMENTS}); }}",
    ),
    "named lambda": Form("stage$u();", "auto stage$u = [&] {\n$body\n};"),
    "lambda called at once": Form("[&] {\n$body\n}();"),
    "callback": Form(
        "call$k([&] {\n$body\n});", helpers="template <class F> __device__ void call$k(F &&f) { f(); }"
    ),
}  # fmt: skip

# Ways to run $body as a function that returns false to the threads that are to leave.
CHECKED_CALLS = {
    "function": Form(
        f"if (!attempt$u$k({_ARGUMENTS})) $leave",
        helpers=f"__device__ bool attempt$u$k({_PARAMETERS}) {{\n$body\nreturn true;\n}}",
    ),
    "lambda": Form(
        "const bool alive$u = attempt$u();\nif (!alive$u) $leave",
        "auto attempt$u = [&]() -> bool {\n$body\nreturn true;\n};",
    ),
}

# Loops whose trips depend on $value, and are at most four.
LOOPS = {
    "for": Form("for (int i$u = 0; i$u < 1 + $value % 3; ++i$u) {\n$body\n}"),
    "strided": Form("for (int i$u = $value % 7; i$u < 10; i$u += 3) {\n$body\n}"),
    "while": Form("while (i$u-- > 0) {\n$body\n}", "int i$u = 1 + $value % 3;"),
    "do": Form("do {\n++i$u;\n$body\n} while (i$u < 1 + $value % 3);", "int i$u = 0;"),
    "endless": Form("for (int i$u = 0;; ++i$u) {\nif (i$u > $value % 3) break;\n$body\n}"),
    "with an idle tail": Form("for (int i$u = 0; i$u < 3; ++i$u) {\nif (i$u > $value % 3) continue;\n$body\n}"),
    "macro": Form(
        "REPEAT$m(i$u, 1 + $value % 3) {\n$body\n}",
        helpers="#define REPEAT$m(i, count) for (int i = 0; i < (count); ++i)",
    ),
}
