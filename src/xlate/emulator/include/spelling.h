// One declaration serves CUDA and HIP. XLATE_EMU_HIP selects HIP's names.
#ifndef XLATE_EMU_SPELLING_H
#define XLATE_EMU_SPELLING_H

#ifdef XLATE_EMU_HIP
#define XL_(name) hip##name
#define XL_OR(cuda_name, hip_name) hip_name
#else
#define XL_(name) cuda##name
#define XL_OR(cuda_name, hip_name) cuda_name
#define CUDART_CB
#define CUDARTAPI
#endif

#endif  // XLATE_EMU_SPELLING_H
