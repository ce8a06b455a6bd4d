// old: cuda-12.4
// flags: -std=c++17
#include "show.cuh"
#include <cmath>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/thread/thread_sort.cuh>
#include <cub/util_math.cuh>
#include <cub/util_temporary_storage.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Operator>
__global__ void pairs(const float* edges, float* results) {
  results[threadIdx.x] = Operator()(edges[threadIdx.x / 4], edges[threadIdx.x % 4]);
}

template <class Operator>
void show_pairs(const char* label) {
  float* results = on_device<float>({});
  pairs<Operator><<<1, 16>>>(on_device<float>({NAN, 0.0f, -0.0f, 3.0f}), results);
  show_device(label, results, 16);
}

template <class Operator>
__global__ void collectives(int nan_at, float* results) {
  using Reduce = cub::BlockReduce<float, 64>;
  using Scan = cub::BlockScan<float, 64>;
  using Warp = cub::WarpReduce<int>;
  __shared__ typename Reduce::TempStorage reduce;
  __shared__ typename Scan::TempStorage scan;
  __shared__ typename Warp::TempStorage warp[2];
  int number = int(threadIdx.x * 37 % 64) - 20;
  float own = int(threadIdx.x) == nan_at ? NAN : float(number), running;
  float total = Reduce(reduce).Reduce(own, Operator());
  Scan(scan).InclusiveScan(own, running, Operator());
  int of_warp = Warp(warp[threadIdx.x / 32]).Reduce(number, Operator());
  if (threadIdx.x == 0) results[0] = total, results[1] = float(of_warp);
  if (threadIdx.x % 16 == 15) results[2 + threadIdx.x / 16] = running;
}

template <class Operator>
void show_collectives(const char* label) {
  for (int nan_at : {-1, 0, 40}) {
    float* results = on_device<float>({});
    collectives<Operator><<<1, 64>>>(nan_at, results);
    show_device(label, results, 6);
  }
}

__global__ void helpers(float* results) {
  float nan = NAN, one = 1;
  results[0] = cub::MakeBinaryFlip(cub::Difference())(one, 5.0f);
  results[1] = cub::min(nan, one);
  results[2] = cub::max(nan, one);
  results[3] = cub::FpLimits<__half>::Max();
  results[4] = cub::FpLimits<__nv_bfloat16>::Lowest();
  results[5] = cub::Max()(__half(2.0f), __half(3.0f));
  cub::Swap(results[0], results[5]);
}

int main() {
  show("conversions", cub::Max()(1, 2.5), cub::Min()(-1, 1u), cub::Sum()(char(100), char(100)), cub::Division()(7, 2));
  show("macros", CUB_MAX(NAN, 1.0f), CUB_MIN(1.0f, NAN), CUB_QUOTIENT_FLOOR(7, 2), CUB_QUOTIENT_CEILING(7, 2),
       CUB_ROUND_UP_NEAREST(7, 2 + 2), CUB_ROUND_DOWN_NEAREST(7, 2 + 2));
  CUB_STATIC_ASSERT(cub::Int2Type<3>::VALUE == 3, "the number is kept");
  struct CUB_ALIGN(64) Aligned {};
  show("types", alignof(Aligned), sizeof(cub::ArrayWrapper<short, 3>), cub::FpLimits<float>::Max(),
       cub::FpLimits<double>::Lowest(), cub::DivideAndRoundUp(-7, 2), cub::DivideAndRoundUp(~0u, 2));

  void* parts[2];
  size_t sizes[2] = {1, 300}, bytes = 0;
  check(cub::AliasTemporaries(nullptr, bytes, parts, sizes));
  check(cub::AliasTemporaries(on_device<char>({}, bytes), bytes, parts, sizes));
  show("temporaries", bytes, static_cast<char*>(parts[1]) - static_cast<char*>(parts[0]));

  show_pairs<cub::Max>("Max");
  show_pairs<cub::Min>("Min");
  show_pairs<cub::Sum>("Sum");
  show_pairs<cub::Difference>("Difference");
  show_pairs<cub::Division>("Division");
  show_pairs<cub::Equality>("Equality");
  show_pairs<cub::Inequality>("Inequality");
  show_collectives<cub::Max>("collective Max");
  show_collectives<cub::Min>("collective Min");
  show_collectives<cub::Sum>("collective Sum");
  float* results = on_device<float>({});
  helpers<<<1, 1>>>(results);
  show_device("helpers", results, 6);
}
