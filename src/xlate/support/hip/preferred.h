// A mark for an operator that is to be called instead of one of HIP's with the same parameters.
#ifndef XLATE_HIP_PREFERRED_H
#define XLATE_HIP_PREFERRED_H

#if defined(__HIP__) && defined(__has_attribute)
#if __has_attribute(enable_if)
// Between overloads that match equally well, clang prefers the one with this attribute.
#define XLATE_PREFERRED __attribute__((enable_if(true, "")))
#endif
#endif
#ifndef XLATE_PREFERRED
#define XLATE_PREFERRED
#endif

#endif  // XLATE_HIP_PREFERRED_H
