#pragma GCC system_header
#include_next <cuda_runtime.h>
#include <cudashim/removed-runtime-functions.h>
#include <cudashim/removed-device-functions.h>
