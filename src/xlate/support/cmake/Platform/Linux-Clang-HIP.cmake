# CMake reads this when it enables HIP, in try_compile() too. Files keep their suffix, so that upstream's changes merge.
list(APPEND CMAKE_HIP_SOURCE_FILE_EXTENSIONS cu)
