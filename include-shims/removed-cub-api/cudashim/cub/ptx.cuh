#pragma once
#ifdef __CUDACC__
#include <cudashim/cub/namespace.cuh>

CUDASHIM_CUB_BEGIN

#define CUDASHIM_SPECIAL_REGISTER(function, name) \
  __device__ __forceinline__ unsigned function() { \
    unsigned content;                              \
    asm("mov.u32 %0, %%" name ";" : "=r"(content)); \
    return content;                                \
  }
CUDASHIM_SPECIAL_REGISTER(LaneId, "laneid")
CUDASHIM_SPECIAL_REGISTER(WarpId, "warpid")
CUDASHIM_SPECIAL_REGISTER(LaneMaskLt, "lanemask_lt")
CUDASHIM_SPECIAL_REGISTER(LaneMaskLe, "lanemask_le")
CUDASHIM_SPECIAL_REGISTER(LaneMaskGt, "lanemask_gt")
CUDASHIM_SPECIAL_REGISTER(LaneMaskGe, "lanemask_ge")
#undef CUDASHIM_SPECIAL_REGISTER

__device__ __forceinline__ void CTA_SYNC() { __syncthreads(); }
__device__ __forceinline__ int CTA_SYNC_AND(int vote) { return __syncthreads_and(vote); }
__device__ __forceinline__ int CTA_SYNC_OR(int vote) { return __syncthreads_or(vote); }
__device__ __forceinline__ void BAR(int participants) { asm volatile("bar.sync 1, %0;" ::"r"(participants)); }
__device__ __forceinline__ void ThreadTrap() { __trap(); }

// The mask comes last here, and first in the intrinsics.
__device__ __forceinline__ void WARP_SYNC(unsigned lanes) { __syncwarp(lanes); }
__device__ __forceinline__ int WARP_ANY(int vote, unsigned lanes) { return __any_sync(lanes, vote); }
__device__ __forceinline__ int WARP_ALL(int vote, unsigned lanes) { return __all_sync(lanes, vote); }
__device__ __forceinline__ int WARP_BALLOT(int vote, unsigned lanes) { return static_cast<int>(__ballot_sync(lanes, vote)); }
__device__ __forceinline__ unsigned SHFL_IDX_SYNC(unsigned own, int from, unsigned lanes) {
  return __shfl_sync(lanes, own, from);
}
__device__ __forceinline__ unsigned SHFL_IDX_SYNC(unsigned own, int from, int clamp, unsigned lanes) {
  unsigned received;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, %4;" : "=r"(received) : "r"(own), "r"(from), "r"(clamp), "r"(lanes));
  return received;
}

// A shift by 32 or more gives zero.
__device__ __forceinline__ unsigned SHR_ADD(unsigned bits, unsigned by, unsigned plus) {
  return __funnelshift_rc(bits, 0u, by) + plus;
}
__device__ __forceinline__ unsigned SHL_ADD(unsigned bits, unsigned by, unsigned plus) {
  return __funnelshift_lc(0u, bits, by) + plus;
}
__device__ __forceinline__ unsigned IADD3(unsigned first, unsigned second, unsigned third) { return first + second + third; }

__device__ __forceinline__ void BFI(unsigned& result, unsigned into, unsigned field, unsigned start, unsigned length) {
  asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(field), "r"(into), "r"(start), "r"(length));
}

// Not __byte_perm, which ignores the selector's sign-replication bits.
__device__ __forceinline__ int PRMT(unsigned low, unsigned high, unsigned selector) {
  int permuted;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(permuted) : "r"(low), "r"(high), "r"(selector));
  return permuted;
}

// Not __fmul_rz and __fmaf_rz, which flush subnormals under -ftz.
__device__ __forceinline__ float FMUL_RZ(float left, float right) {
  asm("mul.rz.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  return left;
}
__device__ __forceinline__ float FFMA_RZ(float left, float right, float plus) {
  asm("fma.rz.f32 %0, %1, %2, %0;" : "+f"(plus) : "f"(left), "f"(right));
  return plus;
}

CUDASHIM_CUB_END
#endif
