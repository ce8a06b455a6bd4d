// From GCC 13 on, glibc leaves _Float32 and its kin to the compiler, and nvcc before 12.4 does not
// know them. This turns off glibc's functions on those types; code that uses one still fails.
#pragma GCC system_header

#include_next <bits/floatn.h>

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__clang__) && __GNUC__ >= 13 && \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#undef __HAVE_FLOAT32
#undef __HAVE_FLOAT32X
#undef __HAVE_FLOAT64
#undef __HAVE_FLOAT64X
#undef __HAVE_FLOAT128
#undef __HAVE_DISTINCT_FLOAT128
#define __HAVE_FLOAT32 0
#define __HAVE_FLOAT32X 0
#define __HAVE_FLOAT64 0
#define __HAVE_FLOAT64X 0
#define __HAVE_FLOAT128 0
#define __HAVE_DISTINCT_FLOAT128 0
#endif
