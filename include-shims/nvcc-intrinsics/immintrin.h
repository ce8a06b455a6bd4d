// GCC's intrinsic headers call built-ins that an older nvcc does not know. Those with an exact
// equivalent are spelled another way. The headers of newer instruction sets are left out, by defining
// their include guards: code that uses one of those instructions still fails.
#pragma GCC system_header

#pragma push_macro("__builtin_shufflevector")

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__clang__)
#define __CUDASHIM_NVCC_BEFORE(major, minor) \
  (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < (major) * 100 + (minor))

#if __CUDASHIM_NVCC_BEFORE(12, 2) && __GNUC__ >= 13
#define _AVX512BF16INTRIN_H_INCLUDED
#define _AVX512BF16VLINTRIN_H_INCLUDED
#define _AVXIFMAINTRIN_H_INCLUDED
#define _AVXVNNIINT8INTRIN_H_INCLUDED
#endif

#if (__CUDASHIM_NVCC_BEFORE(12, 4) && __GNUC__ >= 13) || __CUDASHIM_NVCC_BEFORE(11, 7)
#define _AVX512FP16INTRIN_H_INCLUDED
#define __AVX512FP16INTRIN_H_INCLUDED
#define __AVX512FP16VLINTRIN_H_INCLUDED
#define _AVXNECONVERTINTRIN_H_INCLUDED
#endif

#if __CUDASHIM_NVCC_BEFORE(12, 6)
#define __builtin_ia32_ldtilecfg(config) __asm__ volatile("ldtilecfg (%0)" : : "r"(config) : "memory")
#define __builtin_ia32_sttilecfg(config) __asm__ volatile("sttilecfg (%0)" : : "r"(config) : "memory")
#endif

#if __CUDASHIM_NVCC_BEFORE(12, 8)
// Exact for the reductions in these headers, whose results are as long as their integer operands.
#define __builtin_shufflevector(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#define _AVXVNNIINT16INTRIN_H_INCLUDED
#define _SHA512INTRIN_H_INCLUDED
#define _SM3INTRIN_H_INCLUDED
#endif

#if __CUDASHIM_NVCC_BEFORE(12, 8) || (__CUDASHIM_NVCC_BEFORE(13, 0) && __GNUC__ >= 15)
#define _SM4INTRIN_H_INCLUDED
#endif

#if __CUDASHIM_NVCC_BEFORE(13, 0)
#define _AVX10_2BF16INTRIN_H_INCLUDED
#define _AVX10_2CONVERTINTRIN_H_INCLUDED
#define _AVX10_2MEDIAINTRIN_H_INCLUDED
#define _AVX10_2MINMAXINTRIN_H_INCLUDED
#define _AVX10_2SATCVTINTRIN_H_INCLUDED
#define _AVX10_2_512BF16INTRIN_H_INCLUDED
#define __AVX10_2_512CONVERTINTRIN_H_INCLUDED
#define _AVX10_2_512MEDIAINTRIN_H_INCLUDED
#define _AVX10_2_512MINMAXINTRIN_H_INCLUDED
#define _AVX10_2_512SATCVTINTRIN_H_INCLUDED
#define _MOVRSINTRIN_H_INCLUDED
#endif

#if __CUDASHIM_NVCC_BEFORE(13, 3)
#define _AVX512BMMINTRIN_H_INCLUDED
#define _AVX512BMMVLINTRIN_H_INCLUDED
#endif

#undef __CUDASHIM_NVCC_BEFORE
#endif

#include_next <immintrin.h>

#pragma pop_macro("__builtin_shufflevector")
