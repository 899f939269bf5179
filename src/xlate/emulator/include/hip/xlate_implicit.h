// What clang gives every HIP file unasked.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "../qualifiers.h"
