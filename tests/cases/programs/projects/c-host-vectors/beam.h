#include <vector_types.h>

typedef struct __align__(32) {
  char kind;
  float4 position;
  short tag;
  int2 cell;
  uint3 size;
  double2 weight;
} Beam;

#ifdef __cplusplus
extern "C"
#endif
    void describe(Beam *beam);
