#pragma GCC system_header
#include_next <cooperative_groups/reduce.h>
#include <cudashim/experimental-groups.h>

#if defined __CUDACC__ && defined _CG_HAS_STL_ATOMICS
namespace cooperative_groups {
namespace experimental {
using cooperative_groups::reduce_store_async;
using cooperative_groups::reduce_update_async;
}
}
#endif
