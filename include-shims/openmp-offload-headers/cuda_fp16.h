// OpenMP's device pass defines __CUDA_ARCH__ without __CUDACC__, a state that CUDA's headers do not expect.
// This header is read as the host pass reads it. The code that includes it still sees __CUDA_ARCH__.
#pragma GCC system_header

#pragma push_macro("__CUDA_ARCH__")
#ifndef __CUDACC__
#undef __CUDA_ARCH__
#endif
#include_next <cuda_fp16.h>
#pragma pop_macro("__CUDA_ARCH__")
