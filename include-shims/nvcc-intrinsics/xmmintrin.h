// From GCC 13 on, _mm_prefetch calls a built-in that nvcc before 12.2 does not know. This is the one it called before.
#pragma GCC system_header

#if defined(__NVCC__) && defined(__CUDACC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1202
#define __builtin_ia32_prefetch(address, write, locality, is_code) __builtin_prefetch(address, write, locality)
#endif

#include_next <xmmintrin.h>
