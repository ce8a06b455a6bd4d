#pragma GCC system_header
#include_next <cuda.h>
#include <cudashim/old-driver-signatures.h>
