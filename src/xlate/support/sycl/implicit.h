// The standard headers that nvcc includes unasked, and that a program may count on.
#ifndef XLATE_SYCL_IMPLICIT_H
#define XLATE_SYCL_IMPLICIT_H

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#endif  // XLATE_SYCL_IMPLICIT_H
