// clang's device pass inherits the host's __float128 macros, but an older clang rejects the type there.
// The host pass keeps libstdc++'s support for it.
#pragma GCC system_header

#include_next <bits/c++config.h>

#if defined(__CUDA_ARCH__)
#undef _GLIBCXX_USE_FLOAT128
#endif
