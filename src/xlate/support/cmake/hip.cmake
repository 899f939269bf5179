# Read after project(). It gives the project the language HIP, with what nvcc did unasked.
include_guard(GLOBAL)
enable_language(CXX)
enable_language(HIP)
list(APPEND CMAKE_PREFIX_PATH "${ROCM_PATH}")
find_package(hip REQUIRED)
find_program(HIPCC hipcc HINTS "${hip_BIN_INSTALL_DIR}")
link_libraries(hip::host)

# These are in the rules, where a project's own variables cannot drop them.
string(REPLACE "<FLAGS>" "${XLATE_FLAGS} <FLAGS> ${XLATE_KERNEL_FLAGS}" CMAKE_HIP_COMPILE_OBJECT "${CMAKE_HIP_COMPILE_OBJECT}")
if(XLATE_FLAGS MATCHES -fgpu-rdc)
  add_link_options("$<$<LINK_LANGUAGE:HIP>:-fgpu-rdc;--hip-link>")
endif()

# For custom commands.
list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE HIPCC_FLAGS)
separate_arguments(xlate_words UNIX_COMMAND "${XLATE_FLAGS}")
list(APPEND HIPCC_FLAGS ${xlate_words})
