#include "beam.h"

void describe(Beam *beam) {
  const Beam made = {1, {2, 3, 4, 5}, 6, {7, 8}, {9, 10, 11}, {12, 13}};
  *beam = made;
}
