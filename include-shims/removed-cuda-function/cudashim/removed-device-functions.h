/* Device functions that CUDA 12 keeps only as intrinsics. Define CUDASHIM_RESTORE_<function> for each one wanted. */
#if !defined CUDASHIM_REMOVED_DEVICE_FUNCTIONS_H && defined __NVCC__ && defined __CUDACC__
#define CUDASHIM_REMOVED_DEVICE_FUNCTIONS_H
#pragma GCC system_header

#define CUDASHIM_ON_DEVICE static __inline__ __device__

/* Signed only when both factors are. */
#define CUDASHIM_HIGH_HALF(name, Int)                                                                                  \
  CUDASHIM_ON_DEVICE Int name(Int x, Int y) { return __##name(x, y); }                                                 \
  CUDASHIM_ON_DEVICE unsigned Int name(unsigned Int x, unsigned Int y) { return __u##name(x, y); }                     \
  CUDASHIM_ON_DEVICE unsigned Int name(Int x, unsigned Int y) { return __u##name(x, y); }                              \
  CUDASHIM_ON_DEVICE unsigned Int name(unsigned Int x, Int y) { return __u##name(x, y); }

#define CUDASHIM_ROUNDING(To, name, From, usually)                                                                     \
  CUDASHIM_ON_DEVICE To name(From x, cudaRoundMode rounding = usually) {                                               \
    switch (rounding) {                                                                                                \
      case cudaRoundNearest: return __##name##_rn(x);                                                                  \
      case cudaRoundPosInf: return __##name##_ru(x);                                                                   \
      case cudaRoundMinInf: return __##name##_rd(x);                                                                   \
      default: return __##name##_rz(x);                                                                                \
    }                                                                                                                  \
  }

#ifdef CUDASHIM_RESTORE_float_as_int
CUDASHIM_ON_DEVICE int float_as_int(float x) { return __float_as_int(x); }
#endif
#ifdef CUDASHIM_RESTORE_float_as_uint
CUDASHIM_ON_DEVICE unsigned float_as_uint(float x) { return __float_as_uint(x); }
#endif
#ifdef CUDASHIM_RESTORE_int_as_float
CUDASHIM_ON_DEVICE float int_as_float(int x) { return __int_as_float(x); }
#endif
#ifdef CUDASHIM_RESTORE_uint_as_float
CUDASHIM_ON_DEVICE float uint_as_float(unsigned x) { return __uint_as_float(x); }
#endif
#ifdef CUDASHIM_RESTORE_saturate
CUDASHIM_ON_DEVICE float saturate(float x) { return __saturatef(x); }
#endif
#ifdef CUDASHIM_RESTORE_mul24
CUDASHIM_ON_DEVICE int mul24(int x, int y) { return __mul24(x, y); }
#endif
#ifdef CUDASHIM_RESTORE_umul24
CUDASHIM_ON_DEVICE unsigned umul24(unsigned x, unsigned y) { return __umul24(x, y); }
#endif
#ifdef CUDASHIM_RESTORE_mulhi
CUDASHIM_HIGH_HALF(mulhi, int)
#endif
#ifdef CUDASHIM_RESTORE_mul64hi
CUDASHIM_HIGH_HALF(mul64hi, long long)
#endif
#ifdef CUDASHIM_RESTORE_float2int
CUDASHIM_ROUNDING(int, float2int, float, cudaRoundZero)
#endif
#ifdef CUDASHIM_RESTORE_float2uint
CUDASHIM_ROUNDING(unsigned, float2uint, float, cudaRoundZero)
#endif
#ifdef CUDASHIM_RESTORE_int2float
CUDASHIM_ROUNDING(float, int2float, int, cudaRoundNearest)
#endif
#ifdef CUDASHIM_RESTORE_uint2float
CUDASHIM_ROUNDING(float, uint2float, unsigned, cudaRoundNearest)
#endif

#endif
