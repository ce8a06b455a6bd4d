#pragma GCC system_header
#include_next <cooperative_groups.h>
#include <cudashim/experimental-groups.h>
