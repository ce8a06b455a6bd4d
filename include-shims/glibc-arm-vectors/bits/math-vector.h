// On aarch64, glibc 2.38 declares vector math functions with NEON and SVE types that nvcc before 12.6 lacks.
// The header omits them for GCC before 9, and keeps the attributes that let loops be vectorised.
#pragma GCC system_header

#pragma push_macro("__GNUC_PREREQ")
#pragma push_macro("__glibc_clang_prereq")

#if defined(__NVCC__) && defined(__CUDACC__) && defined(__aarch64__)
#undef __GNUC_PREREQ
#undef __glibc_clang_prereq
#define __GNUC_PREREQ(major, minor) ((major) < 9 && (major) <= __GNUC__)
#define __glibc_clang_prereq(major, minor) 0
#endif

#include_next <bits/math-vector.h>

#pragma pop_macro("__GNUC_PREREQ")
#pragma pop_macro("__glibc_clang_prereq")
