"""Barriers that some threads miss, before and after `syclify`."""

import pytest
from helpers import Change

WAIT = "sycl::group_barrier(xlate::work_group())"

CHANGES = {
    "early return": Change(
        """
        __global__ void k(int *p, int n) {
          if (threadIdx.x >= n) return;
          const int own = p[threadIdx.x];
          __syncthreads();
          p[0] = own;
        }
        """,
        """
        void k(int *p, int n) {
          bool is_active = true;
          if (xlate::local_id().x >= n) XLATE_LEAVE(return, is_active);
          const int own = XLATE_IF(is_active, p[xlate::local_id().x]);
          WAIT;
          if (!is_active) return;
          p[0] = own;
        }
        """,
    ),
    "early value": Change(
        """
        __device__ float f(float *p) {
          if (threadIdx.x) return 2;
          __syncthreads();
          return *p;
        }
        """,
        """
        float f(float *p) {
          bool is_active = true;
          float result{};
          if (xlate::local_id().x) { result = 2; XLATE_LEAVE(return result, is_active); }
          WAIT;
          if (!is_active) return result;
          return *p;
        }
        """,
    ),
    "else that returns": Change(
        """
        __global__ void k(int *p) {
          if (threadIdx.x < 8) {
            __syncthreads();
          } else {
            return;
          }
          *p = 1;
        }
        """,
        """
        void k(int *p) {
          bool is_active = true;
          const bool in_branch = is_active && (xlate::local_id().x < 8);
          if (is_active && !in_branch) {
            XLATE_LEAVE(return, is_active);
          }
          if (xlate::group_enters(is_active && in_branch)) {
            WAIT;
          }
          if (!is_active) return;
          *p = 1;
        }
        """,
    ),
    "uneven loop": Change(
        """
        __global__ void k(int *p, int n) {
          for (int i = threadIdx.x; i < n; i += 64) {
            if (p[i]) continue;
            __syncthreads();
          }
        }
        """,
        """
        void k(int *p, int n) {
          bool in_loop = true;
          for (int i = xlate::local_id().x; xlate::group_enters(in_loop = in_loop && (i < n)); i += 64) {
            bool in_pass = true;
            if (in_loop && in_pass && (p[i])) XLATE_LEAVE(continue, in_pass);
            WAIT;
          }
        }
        """,
    ),
    "members of one name": Change(
        """
        struct Tile { __device__ int load(int *p) { __syncthreads(); return *p; } };
        struct Cell { __device__ int load(int *p) { return *p; } };
        __global__ void k(int *p, Tile tile, Cell cell) {
          if (threadIdx.x) return;
          p[1] = cell.load(p);
          p[2] = tile.load(p);
        }
        """,
        """
        struct Tile { int load(int *p, bool is_active = true) { WAIT; if (!is_active) return {}; return *p; } };
        struct Cell { int load(int *p) { return *p; } };
        void k(int *p, Tile tile, Cell cell) {
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          if (is_active) p[1] = cell.load(p);
          auto value = tile.load(p, is_active);
          if (is_active) p[2] = value;
        }
        """,
    ),
    "declared before it is defined": Change(
        """
        __device__ void wait(void);
        __global__ void k() {
          if (threadIdx.x) wait();
        }
        __device__ void wait(void) { __syncthreads(); }
        """,
        """
        void wait(bool is_active = true);
        void k() {
          const bool in_branch = xlate::local_id().x;
          if (xlate::group_enters(in_branch)) { wait(in_branch);
          }
        }
        void wait(bool is_active) { WAIT; }
        """,
    ),
    "lambda": Change(
        """
        __global__ void k(int *p) {
          auto step = [&](int i) {
            __syncthreads();
            return p[i];
          };
          if (threadIdx.x) return;
          p[0] = step(1);
        }
        """,
        """
        void k(int *p) {
          xlate::all_take_part();
          auto step = [&](int i) {
            const bool is_active = xlate::takes_part();
            WAIT;
            return XLATE_IF(is_active, p[i]);
          };
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          XLATE_TAKE_PART(is_active);
          auto value = step(1);
          if (is_active) p[0] = value;
        }
        """,
    ),
    "lambdas that share a caller": Change(
        """
        template <class F> __device__ void call(F f) { f(); }
        template <class F> __device__ void pass_on(F f) { call(f); }
        __global__ void k(int *p) {
          if (threadIdx.x) pass_on([&] { p[0] = 1; });
          if (threadIdx.y) return;
          pass_on([&] { p[1] = 1; __syncthreads(); });
        }
        """,
        """
        template <class F> void call(F f, bool is_active = true) { XLATE_TAKE_PART(is_active); f(); }
        template <class F> void pass_on(F f, bool is_active = true) { call(f, is_active); }
        void k(int *p) {
          xlate::all_take_part();
          if (xlate::local_id().x) pass_on([&] { p[0] = 1; });
          bool is_active = true;
          if (xlate::local_id().y) XLATE_LEAVE(return, is_active);
          pass_on([&] { const bool is_active = xlate::takes_part(); if (is_active) p[1] = 1; WAIT; }, is_active);
        }
        """,
    ),
    "caller with a branch of its own": Change(
        """
        template <class F> __device__ void some(F f) {
          if (threadIdx.x) {
            f();
          }
        }
        __global__ void k(int *p) {
          some([&] { __syncthreads(); });
          if (threadIdx.y) return;
          some([&] { p[0] = 1; });
        }
        """,
        """
        template <class F> void some(F f, bool is_active = true) {
          const bool in_branch = is_active && (xlate::local_id().x);
          if (xlate::group_enters(is_active && in_branch)) {
            XLATE_TAKE_PART(is_active && in_branch);
            f();
          }
        }
        void k(int *p) {
          xlate::all_take_part();
          some([&] { WAIT; });
          bool is_active = true;
          if (xlate::local_id().y) XLATE_LEAVE(return, is_active);
          some([&] { if (!xlate::takes_part()) return; p[0] = 1; }, is_active);
        }
        """,
    ),
    "lambda from the host": Change(
        """
        template <class F> __global__ void k(F f) { f(blockIdx.x); }
        void host(int *p, int n) {
          auto body = [=] __device__(int block) { if (block < n) __syncthreads(); };
          k<<<1, 1>>>(body);
        }
        template <class F> __device__ void each(F f) { if (threadIdx.x) f(threadIdx.x); }
        """,
        """
        template <class F> void k(F f) { f(xlate::group_id().x); }
        void host(int *p, int n) {
          auto body = [=] (int block) { if (block < n) WAIT; };
          xlate::launch(XLATE_KERNEL(k), 1, 1)(body);
        }
        template <class F> void each(F f) { if (xlate::local_id().x) f(xlate::local_id().x); }
        """,
    ),
    "operator": Change(
        """
        struct Pipe { int *p; };
        __device__ Pipe &operator<<(Pipe &pipe, int value) {
          *pipe.p = value;
          __syncthreads();
          return pipe;
        }
        __global__ void k(Pipe pipe, int *p) {
          if (threadIdx.x) return;
          pipe << p[0] << 2;
        }
        """,
        """
        struct Pipe { int *p; };
        Pipe &operator<<(Pipe &pipe, int value) {
          const bool is_active = xlate::takes_part();
          if (is_active) *pipe.p = value;
          WAIT;
          return pipe;
        }
        void k(Pipe pipe, int *p) {
          xlate::all_take_part();
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          XLATE_TAKE_PART(is_active);
          pipe << XLATE_IF(is_active, p[0]) << 2;
        }
        """,
    ),
    "constructor and destructor": Change(
        """
        struct Phase {
          int seen;
          __device__ Phase(int *p) : seen(*p) {}
          __device__ ~Phase() { __syncthreads(); }
        };
        __global__ void k(int *p) {
          Phase phase(p);
          if (threadIdx.x) return;
          *p = phase.seen;
        }
        """,
        """
        struct Phase {
          int seen;
          Phase(int *p) : seen(*p) {}
          ~Phase() { WAIT; }
        };
        void k(int *p) {
          Phase phase(p);
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          if (is_active) *p = phase.seen;
        }
        """,
    ),
    "object that is made under a flag": Change(
        """
        struct Count { __device__ Count(int *p) { ++*p; } };
        struct Index { int i; __device__ Index(int j) { i = j + 1; } };
        __global__ void k(int *p) {
          if (threadIdx.x) return;
          Count count(p);
          Index index(1);
          __syncthreads();
        }
        """,
        """
        struct Count { Count(int *p) { if (!xlate::takes_part()) return; ++*p; } };
        struct Index { int i; Index(int j) { i = j + 1; } };
        void k(int *p) {
          xlate::all_take_part();
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          XLATE_TAKE_PART(is_active);
          Count count(p);
          Index index(1);
          WAIT;
        }
        """,
    ),
    "macro with other statements": Change(
        """
        #define STEP p[0]++; __syncthreads()
        #define SYNC() do { __syncthreads(); } while (0)
        __global__ void k(int *p) {
          STEP;
          if (threadIdx.x) return;
          STEP;
          SYNC();
        }
        """,
        """
        #define STEP(is_active) if (is_active) p[0]++; WAIT
        #define SYNC() do { WAIT; } while (0)
        void k(int *p) {
          STEP(true);
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          STEP(is_active);
          SYNC();
        }
        """,
    ),
    "macro that returns": Change(
        """
        #define BOUNDS(i) if (i >= n) return
        __global__ void k(int n) {
          BOUNDS(threadIdx.x);
          __syncthreads();
          BOUNDS(threadIdx.y);
        }
        """,
        """
        #define BOUNDS(i, is_active, on_return) if (is_active && (i >= n)) on_return
        void k(int n) {
          bool is_active = true;
          BOUNDS(xlate::local_id().x, is_active, XLATE_LEAVE(return, is_active));
          WAIT;
          if (!is_active) return;
          BOUNDS(xlate::local_id().y, true, return);
        }
        """,
    ),
    "macro that is the head of a loop": Change(
        """
        #define EACH(i) for (int i = threadIdx.x; i < n; i += 64)
        __global__ void k(int *p, int n) {
          EACH(i) p[i] = 0;
          EACH(j) {
            p[j]++;
            __syncthreads();
          }
        }
        """,
        """
        #define EACH(i, is_active, goes_on) for (int i = xlate::local_id().x; goes_on(is_active && (i < n)); i += 64)
        void k(int *p, int n) {
          EACH(i, true, bool) p[i] = 0;
          bool in_loop = true;
          EACH(j, in_loop, xlate::together{in_loop}) {
            if (in_loop) p[j]++;
            WAIT;
          }
        }
        """,
    ),
    "lone branch whose else moves": Change(
        """
        __global__ void k(int *p, int n) {
          for (int i = 0; i < n; ++i)
            if (threadIdx.x) __syncthreads();
            else p[i] = 0;
        }
        """,
        """
        void k(int *p, int n) {
          for (int i = 0; i < n; ++i) {
            const bool in_branch = xlate::local_id().x;
            if (!in_branch) p[i] = 0;
            if (xlate::group_enters(in_branch)) WAIT;
          }
        }
        """,
    ),
    "member of a result": Change(
        """
        __device__ int2 pair(int *p) { return make_int2(p[0], p[1]); }
        __global__ void k(int *p) {
          if (threadIdx.x) return;
          int x = pair(p).x;
          __syncthreads();
        }
        """,
        """
        int2 pair(int *p) { return make_int2(p[0], p[1]); }
        void k(int *p) {
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          int x = XLATE_IF(is_active, pair(p)).x;
          WAIT;
        }
        """,
    ),
    "constant that a function gives": Change(
        """
        constexpr __device__ int twice(int n) { return 2 * n; }
        __global__ void k() {
          if (threadIdx.x) return;
          const int size = twice(4);
          int cells[size];
          __syncthreads();
        }
        """,
        """
        constexpr int twice(int n) { return 2 * n; }
        void k() {
          bool is_active = true;
          if (xlate::local_id().x) XLATE_LEAVE(return, is_active);
          const int size = twice(4);
          int cells[size];
          WAIT;
        }
        """,
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_barrier(change, syclify):
    port = syclify(change.before)
    assert (port.code.replace(WAIT, "WAIT"), port.findings) == change.expected
    uses_memory = "take_part" in port.code or "together" in port.code
    assert ("xlate_support/sycl/participation.h" in port.files) == uses_memory


@pytest.mark.parametrize(
    ("helper", "body", "reason"),
    [
        ("", "switch (t) { case 0: __syncthreads(); }", "`switch`"),
        ("", "if (t > n) goto end; __syncthreads(); end:;", "`goto`"),
        ("", "p[t] = t > n && __syncthreads_or(1);", "conditional expression"),
        ("", "if (t) { __syncthreads(); } else { __syncthreads(); }", "two branches"),
        ("", "if (t) return; for (int i : {1, 2}) __syncthreads();", "over a range"),
        ("#define ALL(...) __VA_ARGS__; p[0]++", "if (t) return; ALL(__syncthreads());", "argument of a macro"),
        ("#define WHEN(c, work) if (c) work", "WHEN(t, { __syncthreads(); });", "argument of a macro"),
        ("#define STEP(...) p[0]++; __syncthreads()", "if (t) return; STEP(1);", "another parameter"),
        ("#define BEGIN if (t < n) {", "BEGIN __syncthreads(); }", "could not be followed"),
        (
            "#include <cub/cub.cuh>",
            "using R = cub::BlockReduce<int, 64>; __shared__ R::TempStorage s; if (t > n) return; p[0] = R(s).Sum(t);",
            "library's function",
        ),
    ],
)
def test_a_barrier_that_cannot_be_made_uniform_is_reported(helper, body, reason, syclify):
    port = syclify(f"{helper or '//'}\n__global__ void k(int *p, int n) {{\n  int t = threadIdx.x;\n  {body}\n}}\n")
    (found,) = port.diagnostics
    assert (found.code.value, found.line) == ("X208", 4) and reason in found.reason


def test_a_deep_chain_of_calls_passes_the_flag_all_the_way(syclify):
    chain = "".join(f"__device__ void f{n + 1}() {{ f{n}(); }}\n" for n in range(200))
    kernel = "__global__ void k() { if (threadIdx.x) f200(); }\n"
    port = syclify("__device__ void f0() { __syncthreads(); }\n" + chain + kernel)
    assert port.code.count("bool is_active = true") == 201 and "X208" not in port.codes
