// glibc 2.41 added sinpi and cospi, and 2.42 rsqrt, as noexcept. CUDA has long declared them without.
// This renames glibc's declarations, so that calls reach CUDA's functions as they did on an older glibc.
// <math.h> reads this header once for each floating-point type.
#pragma GCC system_header

#pragma push_macro("sinpi")
#pragma push_macro("sinpif")
#pragma push_macro("cospi")
#pragma push_macro("cospif")
#pragma push_macro("rsqrt")
#pragma push_macro("rsqrtf")

#if defined(__NVCC__) && defined(__CUDACC__)
// A toolkit that defines this macro agrees with glibc about these four.
#ifndef __NV_GLIBC_PROVIDES_IEC_60559_FUNCS
#define sinpi(x) __cudashim_glibc_sinpi(x)
#define sinpif(x) __cudashim_glibc_sinpif(x)
#define cospi(x) __cudashim_glibc_cospi(x)
#define cospif(x) __cudashim_glibc_cospif(x)
#endif
#ifndef _NV_RSQRT_SPECIFIER
#define rsqrt(x) __cudashim_glibc_rsqrt(x)
#define rsqrtf(x) __cudashim_glibc_rsqrtf(x)
#endif
#endif

#include_next <bits/mathcalls.h>

#pragma pop_macro("sinpi")
#pragma pop_macro("sinpif")
#pragma pop_macro("cospi")
#pragma pop_macro("cospif")
#pragma pop_macro("rsqrt")
#pragma pop_macro("rsqrtf")
