// clang reads this header for every CUDA file, only to correct two declarations in it.
// Where cuRAND is not installed there is nothing to correct.
#pragma GCC system_header

#if __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
