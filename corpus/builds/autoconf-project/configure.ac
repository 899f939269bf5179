dnl nvcc compiles the kernels. The plain C++ compiler builds the host code, and links two programs from one library.
AC_INIT([ramps], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CXX
AC_PROG_RANLIB
AC_LANG([C++])

AC_PATH_PROG([NVCC], [nvcc])
AS_IF([test -z "$NVCC"], [AC_MSG_ERROR([nvcc is needed])])
AC_CHECK_HEADERS([cuda_runtime.h], [], [AC_MSG_ERROR([CUDA's headers are needed])])
AC_CHECK_LIB([cudart], [cudaMalloc])
NVCC_FLAGS="-O2 -gencode arch=compute_35,code=sm_35 -Xcompiler -fPIC"
AC_SUBST([NVCC_FLAGS])

AC_CONFIG_FILES([Makefile lib/Makefile tools/Makefile])
AC_OUTPUT
