/* The toolkit's header would find its own cufft.h first. */
#pragma GCC system_header
#include <cufft.h>
#include_next <cufftXt.h>
