// Even lanes ask for the active lanes in a branch, and then all lanes do, each time through another kind of call.
#include <cstdio>

__device__ unsigned active() { return __activemask(); }

struct Member {
  __device__ unsigned get() const;
};
unsigned __device__ Member::get() const { return active(); }
struct Functor {
  __device__ unsigned operator()() const { return __activemask(); }
};
struct Constructed {
  unsigned lanes;
  __device__ Constructed() : lanes{active()} {}
};
struct Initialized {
  unsigned lanes = active();
};
struct Destroyed {
  unsigned &lanes;
  __device__ ~Destroyed() { lanes = active(); }
};
struct Operators {
  __device__ unsigned operator[](int) const { return active(); }
};
__device__ unsigned operator-(Operators, Operators) { return active(); }
struct Converted {
  __device__ operator unsigned() const { return active(); }
};
struct Base {
  __device__ virtual unsigned lanes() const = 0;
};
struct Derived : Base {
  __device__ unsigned lanes() const override { return active(); }
};
namespace other {
struct Tag {};
__device__ unsigned active() { return 0; }
__device__ unsigned found_by_argument(Tag) { return ::active(); }
}  // namespace other
template <class F> __device__ auto apply(F f) -> decltype(f()) { return f(); }
template <unsigned (*F)()> __device__ unsigned constant() { return F(); }
__device__ unsigned defaulted(unsigned lanes = active()) { return lanes; }
__device__ unsigned (*table[])() = {other::active, active};

__device__ unsigned destroyed_after_a_branch() {
  unsigned lanes = 0;
  {
    Destroyed guard{lanes};
    if (threadIdx.x % 4 == 0) active();
  }
  return lanes;
}

#define CASE(name, setup, value)               \
  __global__ void name(unsigned *out) {        \
    setup;                                     \
    if (threadIdx.x % 2 == 0) out[0] = value;  \
    unsigned all = value;                      \
    if (threadIdx.x == 1) out[1] = all;        \
  }
CASE(member, Member m, m.get())
CASE(functor, Functor f, f())
CASE(passed_functor, Functor f, apply(f))
CASE(lambda, auto f = [] { return active(); }, f())
CASE(passed_lambda, auto f = [&]() -> unsigned { return active(); }, apply(f))
CASE(lambda_as_pointer, unsigned (*f)() = [] { return active(); }, f())
CASE(constructor, , Constructed().lanes)
CASE(initializer, , Initialized().lanes)
CASE(destructor, , destroyed_after_a_branch())
CASE(subscript, Operators o, o[0])
CASE(free_operator, Operators o, o - o)
CASE(conversion, Converted c, c)
CASE(overrider, Derived d; const Base &b = d, b.lanes())
CASE(by_argument, , found_by_argument(other::Tag{}))
CASE(passed_function, , apply(active))
CASE(template_argument, , constant<active>())
CASE(default_argument, , defaulted())
CASE(pointer, , table[blockDim.y]())
CASE(statement_expression, , ({ if (threadIdx.x % 4 == 0) active(); active(); }))

template <class F> __global__ void given(unsigned *out, F f) {
  if (threadIdx.x % 2 == 0) out[0] = f();
  unsigned all = f();
  if (threadIdx.x == 1) out[1] = all;
}

unsigned *out;
void check(const char *name) {
  cudaDeviceSynchronize();
  if (out[0] != 0x55555555 || out[1] != 0xffffffff) printf("%s: %x, then %x\n", name, out[0], out[1]);
  out[0] = out[1] = 0;
}
#define RUN(name) name<<<1, 32>>>(out), check(#name)

int main() {
  cudaMallocManaged(&out, 2 * sizeof *out);
  RUN(member), RUN(functor), RUN(passed_functor), RUN(lambda), RUN(passed_lambda), RUN(lambda_as_pointer);
  RUN(constructor), RUN(initializer), RUN(destructor), RUN(subscript), RUN(free_operator), RUN(conversion);
  RUN(overrider), RUN(by_argument), RUN(passed_function), RUN(template_argument), RUN(default_argument);
  RUN(pointer), RUN(statement_expression);
  given<<<1, 32>>>(out, [] __device__() { return active(); });
  check("device lambda");
  puts("done");
}
