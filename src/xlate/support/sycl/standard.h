// SYCL itself. A third of the time that DPC++ needs for <sycl/sycl.hpp> goes to extensions that a port does not use, so
// the release whose headers are known gets them one by one. Include <sycl/sycl.hpp> for images, backend
// interoperability or another extension.
#ifndef XLATE_SYCL_STANDARD_H
#define XLATE_SYCL_STANDARD_H

#include <sycl/version.hpp>

#if __LIBSYCL_MAJOR_VERSION == 8 && __SYCL_COMPILER_VERSION >= 20250900 && __SYCL_COMPILER_VERSION < 20260300
#include <sycl/detail/core.hpp>

#include <sycl/atomic_fence.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/builtins.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/platform.hpp>
#include <sycl/properties/all_properties.hpp>
#include <sycl/reduction.hpp>
#include <sycl/specialization_id.hpp>
#include <sycl/stream.hpp>
#include <sycl/sub_group.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm/usm_allocator.hpp>

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/device_global/device_global.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/profiling_tag.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#else
#include <sycl/sycl.hpp>
#endif

#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>

#endif  // XLATE_SYCL_STANDARD_H
