// old: cuda-12.4
// flags: -std=c++17
#include "show.cuh"
#include <cub/grid/grid_barrier.cuh>

// Each round reads what another block wrote in the round before, and the blocks run at different speeds.
__global__ void pass_around(cub::GridBarrier barrier, volatile unsigned* slots) {
  for (unsigned round = 0; round < 500; ++round) {
    unsigned received = slots[(blockIdx.x + 1) % gridDim.x];
    barrier.Sync();
    __nanosleep((blockIdx.x + round) % 5 * 200);
    if (threadIdx.x == 40) slots[blockIdx.x] = received * 31 + blockIdx.x + round;
    barrier.Sync();
  }
}

int main() {
  cub::GridBarrierLifetime barrier;
  for (int blocks : {1, 16, 5}) {
    unsigned* slots = on_device<unsigned>({});
    check(barrier.Setup(blocks));
    pass_around<<<blocks, 64>>>(barrier, slots);
    show_device("slots", slots, blocks);
  }
  check(barrier.HostReset());
}
