/* CUDA 12 moved these up a namespace, and dropped block_tile_memory's first parameter. */
#if !defined CUDASHIM_EXPERIMENTAL_GROUPS_H && defined __CUDACC__
#define CUDASHIM_EXPERIMENTAL_GROUPS_H
#pragma GCC system_header

namespace cooperative_groups {
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;

/* The room for each warp is now fixed. Tiles refuse to compile an exchange of anything that does not fit. */
template <unsigned BytesPerWarp = 8, unsigned MaxBlockSize = 1024>
struct block_tile_memory : cooperative_groups::block_tile_memory<MaxBlockSize> {};
}
}
#endif
