#include <vendor/core.h>
#ifdef VENDOR_GPU
int clamp(int value);
#endif
__device__ void wait() { vendorWait(); vendorClock(); }
void host(Properties p, int cores) {
  vendorWait(); vendorClock();
  vendorHelper(); vendorSort(); vendorMagic(); cudaFree(0);
  vendorCopy(f(1, 2), clamp(3));
  vendorUpload(table, p.cores + cores);
  vendor::Tile<float> tile; vendor::reduce(tile); vendor::scan(tile);
  vendorStartTimer(); vendorStopTimer();
  vendorFlush(); vendorTrace();
}
