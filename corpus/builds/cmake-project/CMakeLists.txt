# The language CUDA, a library of kernels, host code for the plain C++ compiler, and two programs with CTest's arguments.
cmake_minimum_required(VERSION 3.20)
project(filters LANGUAGES CUDA CXX)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CUDA_ARCHITECTURES 60 90)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} --expt-relaxed-constexpr -Xcompiler -Wall")

file(GLOB KERNELS src/*_kernel.cu)
add_library(kernels STATIC ${KERNELS})
target_include_directories(kernels PUBLIC include)
target_compile_options(kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -DRADIUS=2>)
target_link_libraries(kernels PUBLIC CUDA::cudart)

add_executable(smooth src/smooth.cpp)
target_link_libraries(smooth kernels)
add_executable(squares src/squares.cu)

enable_testing()
add_test(NAME smooth COMMAND smooth ${CMAKE_SOURCE_DIR}/data/samples.txt 3)
add_test(NAME without-arguments COMMAND smooth)
set_tests_properties(without-arguments PROPERTIES WILL_FAIL TRUE)
add_test(NAME squares COMMAND squares 100)
