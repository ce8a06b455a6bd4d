#pragma GCC system_header
#include_next <cuda_runtime.h>
#include <cudashim/old-runtime-signatures.h>
