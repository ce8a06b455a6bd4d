// old: cuda-12.0
// flags: -std=c++17 -ftz=true -Wno-deprecated-declarations
#include "show.cuh"
#include <cub/host/mutex.cuh>
#include <cub/util_ptx.cuh>

constexpr int COLUMNS = 24;

__global__ void primitives(unsigned* table, unsigned pattern, float tiny) {
  unsigned lane = cub::LaneId(), all = ~0u, inserted;
  if (pattern == 0) cub::ThreadTrap();
  cub::CTA_SYNC();
  cub::BAR(32);
  cub::WARP_SYNC(all);
  cub::BFI(inserted, pattern, 0x155, lane, 7);
  unsigned row[COLUMNS] = {
      lane, cub::WarpId() < 64, cub::LaneMaskLt(), cub::LaneMaskLe(), cub::LaneMaskGt(), cub::LaneMaskGe(),
      unsigned(cub::CTA_SYNC_AND(lane < 9)), unsigned(cub::CTA_SYNC_OR(lane < 9)),
      unsigned(cub::WARP_ANY(lane == 3, all)), unsigned(cub::WARP_ALL(lane == 3, all)), unsigned(cub::WARP_BALLOT(lane % 3, all)),
      cub::SHFL_IDX_SYNC(lane * 5, 31 - lane, all), cub::SHFL_IDX_SYNC(lane * 5, 2, 0x181f, all),
      cub::SHR_ADD(pattern, lane, 9), cub::SHR_ADD(pattern, lane * 3, all), cub::SHL_ADD(pattern, lane, 9),
      cub::SHL_ADD(pattern, lane * 3, all), cub::IADD3(pattern, pattern, lane), inserted,
      unsigned(cub::PRMT(pattern, ~pattern, 0x8f31 + lane)),
      __float_as_uint(cub::FMUL_RZ(0.1f, lane + 0.7f)), __float_as_uint(cub::FMUL_RZ(tiny, 0.01f)),
      __float_as_uint(cub::FFMA_RZ(0.1f, lane + 0.7f, 0.3f)), __float_as_uint(cub::FFMA_RZ(tiny, 0.01f, 0.0f))};
  for (int column = 0; column < COLUMNS; ++column) table[lane * COLUMNS + column] = row[column];
}

int main() {
  cub::Mutex mutex;
  mutex.Lock();
  mutex.Unlock();
  show("traits", sizeof(cub::If<false, char, double>::Type), sizeof(cub::EnableIf<true, short>::Type),
       cub::Equals<int, int>::VALUE, cub::Equals<int, const int>::NEGATE, cub::IsPointer<int*>::VALUE,
       cub::IsVolatile<int>::VALUE, cub::Equals<cub::RemoveQualifiers<const volatile int>::Type, int>::VALUE);

  unsigned* table = on_device<unsigned>({}, 32 * COLUMNS);
  primitives<<<1, 32>>>(table, 0x9e3779b9, 2e-38f);
  for (int lane : {0, 5, 11, 31}) show_device("lane", table + lane * COLUMNS, COLUMNS);
}
