// Leaves out the headers of instructions that this nvcc does not know; see immintrin.h.
#pragma GCC system_header

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__clang__)
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1202
#define _PRFCHIINTRIN_H_INCLUDED
#define __RAOINTINTRIN_H_INCLUDED
#endif
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#define _CMPCCXADDINTRIN_H_INCLUDED
#endif
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#define _USER_MSRINTRIN_H_INCLUDED
#endif
#endif

#include_next <x86gprintrin.h>
