// clang reads this header for every CUDA file. It served texture references, and CUDA 13 removed it.
#pragma GCC system_header

#if __has_include_next(<texture_fetch_functions.h>)
#include_next <texture_fetch_functions.h>
#endif
