# Gives a project the language GPU, which is compiled by XLATE_COMPILER. settings.cmake, which is read before project(),
# says how. The rules below hold the flags that are always needed, so a project's own variables cannot drop them.
include_guard(GLOBAL)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
enable_language(CXX)
enable_language(GPU)

foreach(rule COMPILE_OBJECT LINK_EXECUTABLE CREATE_SHARED_LIBRARY CREATE_SHARED_MODULE)
  string(REPLACE "<CMAKE_CXX_COMPILER>" "<CMAKE_CXX_COMPILER> ${XLATE_HOST_FLAGS}" CMAKE_CXX_${rule} "${CMAKE_CXX_${rule}}")
endforeach()
string(REPLACE "<CMAKE_C_COMPILER>" "<CMAKE_C_COMPILER> ${XLATE_C_FLAGS}" CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")

# The libraries, as targets and as variables. Each entry of XLATE_LIBRARIES is a name and its flags.
foreach(entry IN LISTS XLATE_LIBRARIES)
  separate_arguments(flags UNIX_COMMAND "${entry}")
  list(POP_FRONT flags name)
  add_library(GPU::${name} INTERFACE IMPORTED GLOBAL)
  set_property(TARGET GPU::${name} PROPERTY INTERFACE_LINK_LIBRARIES ${flags})
  string(TOUPPER ${name} upper)
  set(GPU_${upper}_LIBRARIES GPU::${name})
endforeach()
set(GPU_LIBRARIES GPU::runtime)
set(GPU_FOUND TRUE)
set(GPU_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}")
set(GPU_LIBRARY_DIR "${CMAKE_CURRENT_LIST_DIR}")
set(GPU_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}")
# The version of CUDA whose branches a port takes.
set(GPU_VERSION 13.0)
set(GPU_VERSION_MAJOR 13)
set(GPU_VERSION_MINOR 0)
set(CMAKE_GPU_COMPILER_VERSION 13.0)
set(CMAKE_GPU_COMPILER_ID NVIDIA)

# As in FindCUDA, GPU_FLAGS and what follows OPTIONS are flags for the GPU's compiler.
function(gpu_add_target command name)
  cmake_parse_arguments(given "" "" OPTIONS ${ARGN})
  if(command STREQUAL library)
    add_library(${name} ${given_UNPARSED_ARGUMENTS})
  else()
    add_executable(${name} ${given_UNPARSED_ARGUMENTS})
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(REPLACE ";" " " flags "${GPU_FLAGS};${GPU_FLAGS_${type}};${given_OPTIONS}")
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:GPU>:SHELL:${flags}>")
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES GPU::runtime)
endfunction()

function(gpu_add_executable name)
  gpu_add_target(executable ${name} ${ARGN})
endfunction()

function(gpu_add_library name)
  gpu_add_target(library ${name} ${ARGN})
endfunction()

function(gpu_add_cublas_to_target name)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES GPU::blas)
endfunction()

function(gpu_add_cufft_to_target name)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES GPU::fft)
endfunction()
