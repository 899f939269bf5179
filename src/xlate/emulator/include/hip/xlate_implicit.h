// What clang gives every HIP file unasked.
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <new>

#include "../qualifiers.h"
