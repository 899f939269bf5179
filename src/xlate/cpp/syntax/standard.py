"""What the model knows of the headers of C, C++ and CUDA, which it never reads."""

import re

_MATH = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc erfinv exp exp10 exp2 expm1 "
    "fabs fdim floor fma fmax fmin fmod frexp hypot ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround "
    "modf nan nearbyint nextafter norm pow remainder rint round rsqrt scalbn sin sincos sinh sinpi sqrt tan tanh "
    "tgamma trunc"
).split()
MATH_FUNCTIONS = frozenset(
    [
        *(name + suffix for name in _MATH for suffix in ("", "f", "l")),
        *"abs labs llabs div min max umin umax isnan isinf isfinite signbit real imag conj arg polar".split(),
    ]
)
STANDARD_FUNCTIONS = MATH_FUNCTIONS.union(
    [
        *"malloc calloc realloc free memcpy memset memcmp strlen strcmp strcpy printf exit rand random time".split(),
        *"read write open close index select remove rename link clock signal wait sleep getline to_string".split(),
        *"swap move copy fill find sort count reverse transform accumulate reduce merge partition search".split(),
        *"begin end size data get distance clamp equal generate rotate shuffle unique for_each".split(),
    ]
)
"""Those that programs overload."""

STANDARD_MACROS = frozenset(
    "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 MAXFLOAT HUGE_VAL "
    "INFINITY NAN NULL EOF BUFSIZ PATH_MAX RAND_MAX CLOCKS_PER_SEC EXIT_SUCCESS EXIT_FAILURE CHAR_BIT MIN MAX "
    "assert offsetof".split()
).union(
    f"{type_}_{limit}"
    for type_ in "CHAR UCHAR SHRT USHRT INT UINT LONG ULONG LLONG ULLONG INT32 UINT32 INT64 UINT64 SIZE FLT DBL".split()
    for limit in ("MIN", "MAX", "EPSILON")
)
"""Those that programs define under `#ifndef`, in case the library has not."""

NUMBER_FUNCTIONS = frozenset(
    [prefix + name + suffix for name in _MATH for prefix, suffix in (("", ""), ("", "f"), ("__", "f"))]
).union("abs labs llabs min max umin umax isnan isinf isfinite __mul24 __umul24 __saturatef __fdividef".split())
"""Given numbers, they return one."""

INTEGER_ALIASES = {
    **dict.fromkeys(("size_t", "uintptr_t", "uint64_t", "ulong"), "unsigned long"),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "int64_t"), "long"),
    **dict.fromkeys(("uint32_t", "uint"), "unsigned int"),
    **dict.fromkeys(("uint16_t", "ushort"), "unsigned short"),
    **{"int32_t": "int", "int16_t": "short", "uint8_t": "unsigned char", "int8_t": "signed char"},
}
"""As on 64-bit Linux."""

_ELEMENTS = {
    **{name: name for name in ("short", "int", "long", "float", "double")},
    **{f"u{name}": f"unsigned {name}" for name in ("char", "short", "int", "long")},
    **{"char": "signed char", "longlong": "long long", "ulonglong": "unsigned long long"},
}
VECTOR_ELEMENTS = {f"{name}{size}": element for name, element in _ELEMENTS.items() for size in "1234"}
"""CUDA's vector types, with the type of their members. They have no operators and no conversions."""
BUILT_IN_VARIABLES = {
    "threadIdx": "uint3",
    "blockIdx": "uint3",
    "blockDim": "dim3",
    "gridDim": "dim3",
    "warpSize": "int",
}

HIDDEN_STATE = {
    **dict.fromkeys("rand random srand srandom random_shuffle".split(), "rand"),
    **dict.fromkeys("drand48 lrand48 mrand48 srand48".split(), "drand48"),
    **dict.fromkeys("getchar scanf cin".split(), "stdin"),
    **dict.fromkeys("printf puts putchar cout".split(), "stdout"),
    "strtok": "strtok",
    "getopt": "getopt",
    "cudaGetLastError": "CUDA's last error",
}
"""Functions and streams that change something which no argument names, with a name for that thing."""
GENERATOR = re.compile(r"(?i)(?<!ope)rand|uniform|gauss|^next")
"""The names of functions that are taken to draw a number, where the program has no definition that shows it."""
CHANGING_FUNCTIONS = frozenset(
    "fgetc getc fgets fread fscanf ftell fseek fputc fputs fwrite getline gzgetc gzread read strsep strtok_r rand_r "
    "erand48 nrand48 jrand48 generate_canonical exchange va_arg gsl_rng_get gsl_rng_uniform gsl_ran_gaussian".split()
)
"""Functions that change a stream or a state which they are given."""
GIVING_UP = frozenset({"exit", "abort", "throw", "longjmp"})
STREAM_MEMBERS = frozenset("get getline read ignore put write seekg tellg".split())
CHANGING_MEMBERS = frozenset(
    "push pop push_back pop_back push_front pop_front emplace emplace_back "
    "insert erase append clear resize release reset exchange fetch_add fetch_sub".split()
)
"""Member functions of the library's classes that change their object."""
