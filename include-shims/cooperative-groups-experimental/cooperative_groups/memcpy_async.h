#pragma GCC system_header
#include_next <cooperative_groups/memcpy_async.h>
#include <cudashim/experimental-groups.h>
