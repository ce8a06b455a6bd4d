#pragma once
#include <cub/config.cuh>
#include <cub/thread/thread_load.cuh>
#include <cub/util_debug.cuh>
#include <cudashim/cub/namespace.cuh>

CUDASHIM_CUB_BEGIN

// A barrier across a one-dimensional grid whose blocks are all resident.
class GridBarrier {
public:
  // The arrivals of one round add up to the top bit of the first word, so its flip releases them and resets the count.
  __device__ void Sync() const {
    constexpr SyncFlag top_bit = 1u << 31;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0) {
      const SyncFlag before = atomicAdd(d_sync, blockIdx.x == 0 ? top_bit - (gridDim.x - 1) : 1);
      while (((*static_cast<volatile SyncFlag*>(d_sync) ^ before) & top_bit) == 0) {}
      __threadfence();
    }
    __syncthreads();
  }

protected:
  using SyncFlag = unsigned;
  SyncFlag* d_sync = nullptr;
};

// Owns the barrier's memory.
class GridBarrierLifetime : public GridBarrier {
public:
  virtual ~GridBarrierLifetime() { HostReset(); }

  cudaError_t HostReset() {
    const cudaError_t status = d_sync ? CubDebug(cudaFree(d_sync)) : cudaSuccess;
    d_sync = nullptr;
    sync_bytes = 0;
    return status;
  }

  cudaError_t Setup(int blocks) {
    const size_t needed = blocks * sizeof(SyncFlag);
    if (needed <= sync_bytes) return cudaSuccess;
    if (const cudaError_t status = HostReset()) return status;
    if (const cudaError_t status = CubDebug(cudaMalloc(&d_sync, needed))) return status;
    sync_bytes = needed;
    return CubDebug(cudaMemset(d_sync, 0, needed));
  }

protected:
  size_t sync_bytes = 0;
};

CUDASHIM_CUB_END
