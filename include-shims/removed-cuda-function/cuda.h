#pragma GCC system_header
#include_next <cuda.h>
#include <cudashim/removed-driver-functions.h>
