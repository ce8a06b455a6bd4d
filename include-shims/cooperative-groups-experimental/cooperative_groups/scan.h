#pragma GCC system_header
#include_next <cooperative_groups/scan.h>
#include <cudashim/experimental-groups.h>

#if defined __CUDACC__ && defined _CG_HAS_STL_ATOMICS
namespace cooperative_groups {
namespace experimental {
using cooperative_groups::exclusive_scan_update;
using cooperative_groups::inclusive_scan_update;
}
}
#endif
