# In place of FindCUDA's commands. GPU_FLAGS, and what follows OPTIONS, are flags for the files with kernels.
function(gpu_add_target command name)
  cmake_parse_arguments(given "" "" OPTIONS ${ARGN})
  cmake_language(CALL ${command} ${name} ${given_UNPARSED_ARGUMENTS})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(REPLACE ";" " " flags "${GPU_FLAGS};${GPU_FLAGS_${type}};${given_OPTIONS}")
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    cmake_path(GET source EXTENSION LAST_ONLY suffix)
    if(suffix STREQUAL XLATE_SUFFIX)
      set_property(SOURCE "${source}" APPEND_STRING PROPERTY COMPILE_FLAGS " ${flags}")
    endif()
  endforeach()
endfunction()

function(gpu_add_executable name)
  gpu_add_target(add_executable ${name} ${ARGN})
endfunction()

function(gpu_add_library name)
  gpu_add_target(add_library ${name} ${ARGN})
endfunction()

function(gpu_compile result)
  string(MD5 key "${CMAKE_CURRENT_SOURCE_DIR};${ARGN}")
  list(REMOVE_ITEM ARGN STATIC SHARED MODULE)
  gpu_add_target(add_library objects_${key} OBJECT ${ARGN})
  set_property(TARGET objects_${key} PROPERTY POSITION_INDEPENDENT_CODE ON)
  set(${result} "$<TARGET_OBJECTS:objects_${key}>" PARENT_SCOPE)
endfunction()

# This goes with either form of target_link_libraries().
function(gpu_link name)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${ARGN})
endfunction()
