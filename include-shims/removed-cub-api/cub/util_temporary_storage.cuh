#pragma GCC system_header
#include_next <cub/util_temporary_storage.cuh>
#include <cudashim/cub/temporary_storage.cuh>
