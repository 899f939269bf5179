// How calls into libraries name the types of their data.
#ifndef XLATE_SYCL_LIBRARIES_DATA_TYPES_H
#define XLATE_SYCL_LIBRARIES_DATA_TYPES_H

namespace xlate::types {

enum data_type { real_32f, real_64f, real_16f, real_8i, complex_32f, complex_64f, real_32i = 10, real_16bf = 14 };

}  // namespace xlate::types

#endif  // XLATE_SYCL_LIBRARIES_DATA_TYPES_H
