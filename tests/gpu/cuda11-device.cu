// old-flags: -DPORTED_BY_HAND
// No 12.x has these names, so the old build uses what CUDA 11.8's deprecation messages said to write.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "check.h"

namespace cg = cooperative_groups;
#ifdef PORTED_BY_HAND
#define EITHER(old, ported) ported
#else
#define EITHER(old, ported) old
#endif

__global__ void numbers(double *out, float x, int n) {
  const unsigned u = n;
  *out++ = EITHER(float_as_int(x), __float_as_int(x));
  *out++ = EITHER(float_as_uint(-x), __float_as_uint(-x));
  *out++ = EITHER(int_as_float(n), __int_as_float(n));
  *out++ = EITHER(uint_as_float(u), __uint_as_float(u));
  *out++ = EITHER(saturate(x), __saturatef(x));
  *out++ = EITHER(mul24(n, n), __mul24(n, n));
  *out++ = EITHER(umul24(u, u), __umul24(u, u));
  *out++ = EITHER(mulhi(n, 77), __mulhi(n, 77));
  *out++ = EITHER(mulhi(n, 77u), __umulhi(n, 77u));
  *out++ = EITHER(mul64hi(n * 1ll, 77ll), __mul64hi(n, 77));
  *out++ = EITHER(mul64hi(n * 1ll, 77ull), __umul64hi(n, 77));
  *out++ = EITHER(float2int(x), __float2int_rz(x));
  *out++ = EITHER(float2int(-x, cudaRoundMinInf), __float2int_rd(-x));
  *out++ = EITHER(float2uint(x, cudaRoundNearest), __float2uint_rn(x));
  *out++ = EITHER(int2float(n), __int2float_rn(n));
  *out++ = EITHER(uint2float(u, cudaRoundPosInf), __uint2float_ru(u));
}

__global__ void tiles(double *out, int *total) {
  using Memory = EITHER(cg::experimental::block_tile_memory<4>, cg::block_tile_memory<>);
  __shared__ Memory memory;
  const auto block = EITHER(cg::experimental::this_thread_block, cg::this_thread_block)(memory);
  const auto tile = EITHER(cg::experimental::tiled_partition, cg::tiled_partition)<64>(block);
  const int rank = block.thread_rank(), sum = cg::reduce(tile, rank, cg::plus<int>());
  const cuda::atomic_ref<int, cuda::thread_scope_device> shared_total(total[0]);
  EITHER(cg::experimental::reduce_update_async, cg::reduce_update_async)(tile, shared_total, 1 * rank, cg::plus<int>());
  EITHER(cg::experimental::inclusive_scan_update, cg::inclusive_scan_update)(tile, shared_total, 1);
  EITHER(cg::experimental::exclusive_scan_update, cg::exclusive_scan_update)(tile, shared_total, 2);
  EITHER(cg::experimental::reduce_store_async, cg::reduce_store_async)(tile, total + 1, 3, cg::plus<int>());
  if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
}

int main() {
  double *out;
  int *total;
  cudaMallocManaged(&out, 18 * sizeof *out);
  cudaMallocManaged(&total, 2 * sizeof *total);
  *total = 0;
  numbers<<<1, 1>>>(out, 2.75f, -1234567891);
  tiles<<<1, 128>>>(out + 16, total);
  SHOW(cudaDeviceSynchronize());
  for (int i = 0; i < 18; ++i) printf("%a\n", out[i]);
  printf("%d %d\n", total[0], total[1]);
}
