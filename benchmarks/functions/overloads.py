"""The device functions, operators and casts that are compared, each with the error that CUDA documents for it.

The bounds are those of the appendix "Mathematical Functions" of the CUDA C++ Programming Guide.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from values import TYPES, Array

from xlate.base.catalogue import names

FAMILIES = ("device", "fp16", "bf16", "fp8", "complex")
OUT_OF_RANGE = "Casts of values out of range"
# The names in those families that are not compared, by the reason.
EXCUSED = {
    "a type, a constant or a qualifier": (
        r"(u?(char|short|int|long|longlong)|float|double)[1-4](_\d\da)?|dim3|cu\w*Complex|__NV_\w+|__\w+__|__nv_\w+_t"
        r"|(__)?(nv_)?(half|bfloat16)2?(_raw)?"
    ),
    "an index, which the corpus tests": r"threadIdx|blockIdx|blockDim|gridDim|warpSize",
    "moves values unchanged": r"make_(u?(char|short|int|long|longlong)|float|double)[1-4](_\d\da)?|__(ld|st)[a-z]{1,2}",
    "works between threads, which the corpus tests": (
        r"__(activemask|all|any|ballot|uni|match_\w+|reduce_\w+|shfl\w*)(_sync)?|__sync\w+|__threadfence\w*"
        r"|__nv_atomic_\w+"
    ),
    "gives an address": r"__cvta_\w+",
    "computes nothing": r"clock64|__nanosleep|__trap|__brkpt",
}
_MODES = ("rn", "rz", "ru", "rd")
_INTEGERS = ("short", "ushort", "int", "uint", "ll", "ull")
_CASTS = {
    "signed char": (-(2.0**7), 2.0**7),
    "unsigned char": (0, 2.0**8),
    "short": (-(2.0**15), 2.0**15),
    "unsigned short": (0, 2.0**16),
    "int": (-(2.0**31), 2.0**31),
    "unsigned": (0, 2.0**32),
    "long long": (-(2.0**63), 2.0**63),
    "unsigned long long": (0, 2.0**64),
}
Formula = Callable[..., Array]
"""Takes the arguments as arrays of doubles, by row and lane."""


@dataclass(frozen=True)
class Form:
    """One overload of a function, an operator or a cast, as an expression of `a`, `b`, `c` and `d`.

    The expression may use `n`, an int, `x` and `y`, of the last argument's type, and `p`, which points to one in global
    memory.
    """

    expression: str
    signature: tuple[str, ...]
    group: str
    ulps: float | Formula = 0
    absolute: float | Formula = 0
    """A result may be off by this much, whatever `ulps` says."""
    domain: Formula | None = None
    """Where the result is defined. Default: everywhere."""

    @property
    def title(self) -> str:
        return f"{self.expression} [{' '.join(self.signature)}]"

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.expression))


def _calls(group: str, functions: str, signature: str, ulps: float = 0) -> Iterator[Form]:
    types = tuple(signature.split())
    for name in functions.split():
        yield Form(f"{name}({', '.join('abcd'[: len(types)])})", types, group, ulps)


def _expressions(group: str, expressions: str, signature: str) -> Iterator[Form]:
    return (Form(each.strip(), tuple(signature.split()), group) for each in expressions.split(";"))


def _in_modes(*stems: str) -> str:
    return " ".join(f"__{stem}_{mode}" for stem in stems for mode in _MODES)


# By the number of arguments: each function with its error in ulps, for float and for double.
_MATH = {
    1: "sqrt:0:0 rsqrt:2:1 cbrt:1:1 rcbrt:1:1 exp:2:1 exp2:2:1 exp10:2:1 expm1:1:1 log:1:1 log2:1:1 log10:2:1 "
    "log1p:1:1 sin:2:2 cos:2:2 tan:4:2 sinpi:1:2 cospi:1:2 asin:2:2 acos:2:2 atan:2:2 sinh:3:2 cosh:2:1 tanh:2:1 "
    "asinh:3:3 acosh:4:3 atanh:3:2 erf:2:2 erfc:4:5 erfinv:2:5 erfcinv:4:6 erfcx:4:4 normcdf:5:5 normcdfinv:5:8 "
    "lgamma:6:4 tgamma:5:10 logb:0:0 ilogb:0:0 j0:9:7 j1:9:7 y0:9:7 y1:9:7 cyl_bessel_i0:6:6 cyl_bessel_i1:6:6 "
    "trunc:0:0 round:0:0 rint:0:0 nearbyint:0:0 ceil:0:0 floor:0:0 lrint:0:0 lround:0:0 llrint:0:0 llround:0:0 "
    "fabs:0:0",
    2: "hypot:3:2 rhypot:2:1 atan2:3:2 pow:4:2 fmod:0:0 remainder:0:0 fdim:0:0 fmax:0:0 fmin:0:0 copysign:0:0 "
    "nextafter:0:0",
    3: "fma:0:0 norm3d:3:2 rnorm3d:2:1",
    4: "norm4d:3:2 rnorm4d:2:1",
}
_WITHOUT_FLOAT_OVERLOAD = re.compile(r"rhypot|r?norm\dd")


def _bounded(form: Form, name: str) -> Form:
    """A function of <math.h> with what CUDA says beside its ulps. It does not say which zero is the larger."""
    if name in ("j0", "j1", "y0", "y1"):
        far = 2.2e-6 if form.signature == ("float",) else 5e-12
        return replace(form, absolute=lambda a: np.where(abs(a) < 8, 0, far))
    if name == "lgamma":
        return replace(form, domain=lambda a: ~((a > -23.0001) & (a < -2.2637)))
    if name in ("fmin", "fmax", "min", "max"):
        return replace(form, domain=lambda a, b: (a != 0) | (b != 0))
    if re.fullmatch("ll?r(int|ound)", name):
        return replace(form, domain=lambda a: abs(a) < 2.0**63)
    return form


def _math(real: str, f: str) -> Iterator[Form]:
    group, one, two = "Math functions", (real,), (real, real)
    for count, entries in _MATH.items():
        for name, *errors in (entry.split(":") for entry in entries.split()):
            spellings = f"{name}{f} {name}" if f and not _WITHOUT_FLOAT_OVERLOAD.fullmatch(name) else name + f
            for form in _calls(group, spellings, f"{real} " * count, int(errors[not f])):
                yield _bounded(form, name)
    yield from _calls(group, f"ldexp{f} scalbn{f} scalbln{f}", f"{real} exponent")
    yield Form("pow(a, b)", (real, "exponent"), group, 4 if f else 2, domain=lambda a, b: abs(b) < 2**24)
    for name in ("jn", "yn"):
        yield Form(f"{name}{f}(a, b)", ("order", real), group, lambda a, b: 9 + 2.5 * abs(a), 2.2e-6 if f else 5e-12)
    for name, ulps in ((f"sincos{f}", 2), (f"sincospi{f}", 1 if f else 2)):
        yield from (Form(f"({name}(a, &x, &y), {result})", one, group, ulps) for result in "xy")
    yield from _expressions(group, f"frexp{f}(a, &n); modf{f}(a, &x); (modf{f}(a, &x), x); abs(a)", real)
    yield Form(f"(frexp{f}(a, &n), n)", one, group, domain=np.isfinite)
    yield from _expressions(group, "bool(isnan(a)); bool(isinf(a)); bool(isfinite(a)); bool(signbit(a))", real)
    yield from (_bounded(Form(f"{name}(a, b)", two, group), name) for name in ("min", "max"))
    yield from _expressions(group, f"a + b; a * b; a / b; remquo{f}(a, b, &n)", f"{real} {real}")
    quotient = f"(remquo{f}(a, b, &n), n % 8)"
    yield Form(quotient, two, group, domain=lambda a, b: np.isfinite(a) & (abs(b) > 0))
    # CUDA gives no bound for these: they are compared where a plain sum of squares stays in range.
    for name in ("norm", "rnorm"):
        expression = f"(p[0] = a, p[1] = b, {name}{f}(2, p))"
        yield Form(expression, two, group, 3, domain=lambda a, b: abs(np.log2(np.hypot(a, b))) < 60)


def _fast_math() -> Iterator[Form]:
    group, one, two = "Math functions", ("float",), ("float", "float")
    yield Form("__expf(a)", one, group, lambda a: 2 + 1.173 * np.fmin(abs(a), 200))
    yield Form("__exp10f(a)", one, group, lambda a: 2 + 2.97 * np.fmin(abs(a), 200))
    for name, ulps, near_one in (("__logf", 3, 2**-21.41), ("__log2f", 2, 2**-22), ("__log10f", 3, 2**-24)):
        yield Form(f"{name}(a)", one, group, ulps, near_one)
    for expression in ("__sinf(a)", "__cosf(a)", "(__sincosf(a, &x, &y), x)", "(__sincosf(a, &x, &y), y)"):
        yield Form(expression, one, group, 0, 2**-21.19, lambda a: ~np.isfinite(a) | (abs(a) <= np.pi))
    yield Form("__tanf(a)", one, group, 4, 2**-19, lambda a: ~np.isfinite(a) | (abs(a) <= 1))
    yield Form("__tanhf(a)", one, group, 2**13)
    yield Form("__powf(a, b)", two, group, _power_ulps, domain=lambda a, b: (a > 0) & np.isfinite(a * b))
    yield Form("__fdividef(a, b)", two, group, 2, domain=lambda a, b: ~((abs(b) > 2.0**126) & np.isfinite(b)))
    yield from _calls(group, "fdividef", "float float")


def _power_ulps(a: Array, b: Array) -> Array:
    """Those of exp2f(b * __log2f(a))."""
    found: Array = 2 + 4 * abs(b) * np.fmax(1, abs(np.log2(a)))
    return found


def _rounding() -> Iterator[Form]:
    group = "Rounding modes and conversions"
    for real, letter, fma in (("float", "f", "fmaf"), ("double", "d", "fma")):
        yield from _calls(group, _in_modes(f"{letter}rcp", f"{letter}sqrt"), real)
        yield from _calls(group, _in_modes(*(letter + name for name in ("add", "sub", "mul", "div"))), f"{real} " * 2)
        yield from _calls(group, _in_modes(fma), f"{real} " * 3)
        yield from _expressions(group, f"__{letter}add_rn(__{letter}mul_rn(a, b), c)", f"{real} " * 3)
        for integer in _INTEGERS[2:]:
            yield from _calls(group, _in_modes(f"{real}2{integer}"), real)
            is_exact = real == "double" and TYPES[integer].bits == 32
            yield from _calls(group, f"__{integer}2double_rn" if is_exact else _in_modes(f"{integer}2{real}"), integer)
            yield from _expressions(group, f"({real})a", integer)
    yield from _calls(group, "__frsqrt_rn __saturatef __float_as_int __float_as_uint", "float")
    yield from _calls(group, f"{_in_modes('double2float')} __double2hiint __double2loint float", "double")
    yield from _calls(group, "__double_as_longlong", "double")
    yield from _calls(group, "__int_as_float", "int")
    yield from _calls(group, "__uint_as_float", "uint")
    yield from _calls(group, "__longlong_as_double", "ll")
    yield from _calls(group, "__hiloint2double", "int int")


def _casts() -> Iterator[Form]:
    """C++ leaves the casts of other values undefined. CUDA defines those of its own types."""
    for integer, (least, beyond) in _CASTS.items():
        for real in ("float", "double"):
            in_range = _truncates_into(least, beyond)
            yield Form(f"({integer})a", (real,), "Rounding modes and conversions", domain=in_range)
            yield Form(f"static_cast<{integer}>(a)", (real,), OUT_OF_RANGE)
        yield from (Form(f"({integer})a", (narrow,), "Half and bfloat16") for narrow in ("half", "bf16"))


def _truncates_into(least: float, beyond: float) -> Formula:
    return lambda a: (np.trunc(a) >= least) & (a < beyond)


def _integers() -> Iterator[Form]:
    group = "Integer and atomic functions"
    yield from _calls(group, "__clz __ffs", "int")
    yield from _calls(group, "__clzll __ffsll", "ll")
    yield from _calls(group, "__brev __popc", "uint")
    yield from _calls(group, "__brevll __popcll", "ull")
    yield Form("abs(a)", ("int",), group, domain=lambda a: a > -(2.0**31))
    yield Form("llabs(a)", ("ll",), group, domain=lambda a: a > -(2.0**63))
    yield from _calls(group, "__mul24 __mulhi __hadd __rhadd min max", "int int")
    yield from _calls(group, "__umul24 __umulhi __uhadd __urhadd umin umax", "uint uint")
    yield from _calls(group, "min max", "int uint")
    yield from _calls(group, "__mul64hi llmin llmax", "ll ll")
    yield from _calls(group, "__umul64hi ullmin ullmax", "ull ull")
    yield from _calls(group, "__sad", "int int uint")
    shifts = "__funnelshift_l __funnelshift_lc __funnelshift_r __funnelshift_rc"
    yield from _calls(group, f"__usad __byte_perm {shifts}", "uint uint uint")
    yield Form("__fns(a, b, c)", ("uint", "bit", "order"), group)
    for integer in ("int", "uint"):
        yield from _calls(group, "__dp4a __dp2a_lo __dp2a_hi", f"{integer} " * 3)
    for row in names.rows_of("device"):
        if re.fullmatch(r"__v(?!i)[a-z]+[24]", row.name):
            yield from _calls(group, row.name, "uint" if re.match(r"__v(abs|neg)(ss)?\d", row.name) else "uint uint")
        elif found := re.fullmatch(r"__vi(add|b)?m(?:ax|in)(3?)_([su]\d+)\w*", row.name):
            kind = "int " if found[3] == "s32" else "uint "
            if found[1] != "b":
                yield from _calls(group, row.name, kind * (3 if found[1] or found[2] else 2))
                continue
            flags = ", (bool *)&x" + (", (bool *)&x + 1" if "16" in found[3] else "")
            yield from _expressions(group, f"{row.name}(a, b{flags}); (x = 0, {row.name}(a, b{flags}), x)", kind * 2)


def _atomics() -> Iterator[Form]:
    group = "Integer and atomic functions"
    operations = {
        "int": "Add Sub Exch Min Max And Or Xor",
        "uint": "Add Sub Exch Min Max And Or Xor Inc Dec",
        "ull": "Add Exch Min Max And Or Xor",
        "ll": "Min Max",
        "float": "Add Exch",
        "double": "Add",
        "half": "Add",
        "half2": "Add",
        "bf16": "Add",
        "bf162": "Add",
    }
    for kind, its_operations in operations.items():
        for scope in ("", "_block", "_system") if kind == "uint" else ("",):
            for operation in its_operations.split():
                form = Form(f"(*p = a, atomic{operation}{scope}(p, b), *p)", (kind, kind), group)
                yield replace(form, domain=_no_subnormal_floats) if (kind, operation) == ("float", "Add") else form
            if kind in ("int", "uint", "ull"):
                yield Form(f"(*p = a, atomicCAS{scope}(p, b, c), *p)", (kind,) * 3, group)


def _no_subnormal_floats(a: Array, b: Array) -> Array:
    """CUDA flushes them in global memory, and keeps them in shared memory."""
    return np.asarray(np.all([~((each != 0) & (abs(each) < 2.0**-126)) for each in (a, b, a + b)], axis=0))


def _narrow_arithmetic(kind: str, n: str) -> Iterator[Form]:
    """`n` is the `2` in the names for pairs."""
    group, one, two, three = "Half and bfloat16", kind, f"{kind} " * 2, f"{kind} " * 3
    tests = [test + unordered for test in "eq ne lt le gt ge".split() for unordered in ("", "u")]
    sums = [f"__h{name}{n}{suffix}" for name in ("add", "sub", "mul") for suffix in ("", "_rn", "_sat")]
    yield from _calls(group, f"__habs{n} __hneg{n} __hisnan{n} h{n}floor h{n}ceil h{n}trunc h{n}rint", one)
    inexact = "sqrt rsqrt rcp exp exp2 exp10 log log2 log10 sin cos tanh".split()
    yield from _calls(group, " ".join(f"h{n}{name}" for name in inexact), one, 0.5)
    yield from _calls(group, " ".join([*sums, *(f"__h{test}{n}" for test in tests)]), two)
    yield from _calls(group, f"__h{n}div __hmax{n} __hmin{n} __hmax{n}_nan __hmin{n}_nan", two)
    yield from _calls(group, f"__hfma{n} __hfma{n}_sat __hfma{n}_relu", three)
    yield from _expressions(group, f"__hadd{n}_rn(__hmul{n}_rn(a, b), c)", three)
    yield from _expressions(group, "-a; +a; (x = a, ++x); (x = a, x--, x)", one)
    yield from _expressions(group, "a + b; a - b; a * b; a / b; (x = a, x += b); (x = a, x /= b)", two)
    yield from _expressions(group, "a == b; a != b; a < b; a <= b; a > b; a >= b", two)
    if n:
        yield from _calls(group, " ".join(f"__hb{test}2 __h{test}2_mask" for test in tests), two)
        yield from _calls(group, "__hcmadd", three)
    else:
        yield from _calls(group, "__hisinf", one)


def _narrow_conversions(kind: str, word: str) -> Iterator[Form]:
    """`word` is the type as the names of functions spell it."""
    group, pair, spelling = "Half and bfloat16", f"{kind}2", TYPES[kind].spelling
    for integer in _INTEGERS:
        yield from _calls(group, _in_modes(f"{word}2{integer}"), kind)
        yield from _calls(group, f"{_in_modes(f'{integer}2{word}')} {spelling}", integer)
    yield from _calls(group, f"{_in_modes(f'float2{word}')} __float2{word} __float2{word}2_rn {spelling}", "float")
    yield from _calls(group, f"__double2{word} {spelling}", "double")
    yield from _calls(group, f"__{word}2float __{word}2{word}2 __{word}_as_short __{word}_as_ushort float bool", kind)
    yield from _calls(group, f"__{word}2char_rz __{word}2uchar_rz", kind)
    yield from _calls(group, f"__short_as_{word}", "short")
    yield from _calls(group, f"__ushort_as_{word}", "ushort")
    yield from _calls(group, f"__floats2{word}2_rn", "float float")
    yield from _calls(group, f"__float22{word}2_rn", "float2")
    yield from _calls(group, f"__halves2{word}2 make_{word}2", f"{kind} {kind}")
    yield from _calls(group, f"__lows2{word}2 __highs2{word}2", f"{pair} {pair}")
    halves = (f"__{side}2{result}" for side in ("low", "high") for result in ("float", word, f"{word}2"))
    yield from _calls(group, f"{' '.join(halves)} __lowhigh2highlow __{word}22float2", pair)


def _fp8() -> Iterator[Form]:
    group = "8-bit floats"
    sources = {"float": "float", "double": "double", "half": "halfraw", "bf16": "bfloat16raw"}
    for layout in ("E4M3", "E5M2"):
        one, two, four = (f"__nv_fp8{lanes}_{layout.lower()}" for lanes in ("", "x2", "x4"))
        back = f"__half(__nv_cvt_fp8_to_halfraw(@, __NV_{layout}))"
        both_back = f"__half2(__nv_cvt_fp8x2_to_halfraw2(@, __NV_{layout}))"
        yield Form(back.replace("@", "a & 255"), ("ushort",), group)
        yield Form(both_back.replace("@", "a"), ("ushort",), group)
        for kind, word in sources.items():
            for saturation in ("NOSAT", "SATFINITE"):
                rest = f"(a, __NV_{saturation}, __NV_{layout})"
                yield Form(back.replace("@", f"__nv_cvt_{word}_to_fp8{rest}"), (kind,), group)
                yield Form(both_back.replace("@", f"__nv_cvt_{word}2_to_fp8x2{rest}"), (f"{kind}2",), group)
            yield Form(f"float({one}(a))", (kind,), group)
        yield Form(f"float2({two}(a))", ("float2",), group)
        yield Form(f"float4({four}(make_float4(1, 2, a, 4))).z", ("float",), group)


def _complex(real: str, f: str) -> Iterator[Form]:
    group, kind = "Complex numbers", f"{real}2"
    step, largest, least = (float(getattr(np.finfo("f4" if f else "f8"), name)) for name in ("eps", "max", "tiny"))

    def size(z: Array) -> Array:
        return np.asarray(np.max(abs(z), axis=1, keepdims=True))

    def in_range(a: Array, b: Array, *_: Array) -> Array:
        """A compiler may fuse either product with the sum, which shows if one of them overflows."""
        finite_a, finite_b = (size(np.where(np.isfinite(each), each, 0)) for each in (a, b))
        return finite_a * finite_b < largest / 2

    def rounding(a: Array, b: Array, c: Array | None = None) -> Array:
        return np.asarray(2 * step * (size(a) * size(b) + least + (0 if c is None else size(c))))

    yield from _calls(group, f"cuCreal{f} cuCimag{f} cuConj{f}", kind)
    yield from _calls(group, "cuComplexFloatToDouble" if f else "cuComplexDoubleToFloat", kind)
    yield from _calls(group, "make_cuComplex make_cuFloatComplex" if f else "make_cuDoubleComplex", f"{real} {real}")
    yield from _calls(group, f"cuCadd{f} cuCsub{f}", f"{kind} {kind}")
    yield Form(f"cuCabs{f}(make_{kind}(a, b))", (real, real), group, 1)
    yield Form(f"cuCmul{f}(a, b)", (kind, kind), group, 0, rounding, in_range)
    yield Form(f"cuCfma{f}(a, b, c)", (kind,) * 3, group, 0, rounding, in_range)
    yield Form(f"cuCdiv{f}(a, b)", (kind, kind), group, 0, lambda a, b: 2 * step * (size(a) / size(b) + least))


def all_forms() -> list[Form]:
    found = [*_math("float", "f"), *_math("double", ""), *_fast_math(), *_rounding(), *_integers(), *_atomics()]
    for kind, word in (("half", "half"), ("bf16", "bfloat16")):
        found += [*_narrow_arithmetic(kind, ""), *_narrow_arithmetic(f"{kind}2", "2"), *_narrow_conversions(kind, word)]
    return [*found, *_fp8(), *_complex("float", "f"), *_complex("double", ""), *_casts()]


def uncompared() -> set[str]:
    """The names in the catalogue that some target has, and that are neither compared nor excused."""
    compared = set[str]().union(*(form.words for form in all_forms()))
    rows = (row for family in FAMILIES for row in names.rows_of(family))
    ported = {row.name for row in rows if {row.hip.cell, row.sycl.cell} != {names.UNSUPPORTED}}
    return {name for name in ported - compared if not any(re.fullmatch(each, name) for each in EXCUSED.values())}
