"""Functions that the C and C++ libraries declare, and that programs overload."""

_MATH = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc erfinv exp exp10 exp2 expm1 "
    "fabs fdim floor fma fmax fmin fmod frexp hypot ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround "
    "modf nan nearbyint nextafter norm pow remainder rint round rsqrt scalbn sin sincos sinh sinpi sqrt tan tanh "
    "tgamma trunc"
).split()
STANDARD_FUNCTIONS = frozenset(
    [
        *(name + suffix for name in _MATH for suffix in ("", "f", "l")),
        *"abs labs llabs div min max umin umax isnan isinf isfinite signbit real imag conj arg polar".split(),
        *"malloc calloc realloc free memcpy memset memcmp strlen strcmp strcpy printf exit rand random time".split(),
        *"read write open close index select remove rename link clock signal wait sleep getline to_string".split(),
        *"swap move copy fill find sort count reverse transform accumulate reduce merge partition search".split(),
        *"begin end size data get distance clamp equal generate rotate shuffle unique for_each".split(),
    ]
)
