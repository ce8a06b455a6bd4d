/* Puts the removed codes back inside cufftResult, so that a switch over them stays free of warnings.
   Define CUDASHIM_RESTORE_<code> for each one wanted. cuFFT gave none of their values to another code. */
#pragma GCC system_header
#ifdef CUDASHIM_RESTORE_CUFFT_INCOMPLETE_PARAMETER_LIST
#define CUFFT_INVALID_DEVICE CUFFT_INCOMPLETE_PARAMETER_LIST = 0xA, CUFFT_INVALID_DEVICE
#endif
#ifdef CUDASHIM_RESTORE_CUFFT_PARSE_ERROR
#define CUFFT_NO_WORKSPACE CUFFT_PARSE_ERROR = 0xC, CUFFT_NO_WORKSPACE
#endif
#ifdef CUDASHIM_RESTORE_CUFFT_LICENSE_ERROR
#define CUFFT_NOT_SUPPORTED CUFFT_LICENSE_ERROR = 0xF, CUFFT_NOT_SUPPORTED
#endif
#include_next <cufft.h>
#undef CUFFT_INVALID_DEVICE
#undef CUFFT_NO_WORKSPACE
#undef CUFFT_NOT_SUPPORTED
