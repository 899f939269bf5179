#include <hip/hip_runtime.h>
#include "xlate_support/hip/warp.h"
#define PORT_V2 1
#include <port/core.h>
#ifdef PORT_GPU
int own_clamp(int value);
#endif
__device__ void wait() { xlate_syncwarp(); vendorClock(); }
void host(Properties p, int cores) {
  vendorWait(); portClock();
  portHelper(); portSort(); vendorMagic(); poolFree(0);
  portCopy(own_clamp(3), f(1, 2));
  portUpload(SYMBOL(table), p.units + cores, 0);
  Tile<float, 32> tile; port::reduce(tile); vendor::scan(tile);
  port_start_timer(); port_stop_timer();
  portFlush(); vendorTrace();
}
