// old: cuda-12.4
// flags: -std=c++17 -Wno-deprecated-declarations
#include "show.cuh"
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/iterator/constant_input_iterator.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <cub/iterator/discard_output_iterator.cuh>
#include <cub/iterator/tex_ref_input_iterator.cuh>
#include <cub/iterator/transform_input_iterator.cuh>
#include <iostream>
#include <thrust/reduce.h>

struct Halve {
  __host__ __device__ float operator()(int whole) const { return whole * 0.5f; }
};

template <class Iterator>
__global__ void gather(Iterator from, int* to) { to[threadIdx.x] = from[threadIdx.x]; }

int main() {
  cub::CountingInputIterator<int> from_three(3);
  cub::CountingInputIterator<unsigned char> narrow(250);
  cub::ConstantInputIterator<double> quarter(0.25, 2);
  cub::TransformInputIterator<int, Halve, decltype(from_three)> halves(from_three, Halve());
  cub::DiscardOutputIterator<> nowhere(4);
  show("values", narrow[10], *(narrow + 300), (narrow + 10) - narrow, halves[0], *(halves + 4), (halves + 4) - halves,
       quarter[9], (quarter + 3) - quarter, quarter == quarter + 1, (nowhere + 2) - nowhere);
  auto moved = halves;
  show("steps", *moved++);
  show("steps", *++moved);
  show("steps", *(moved += 4), moved != halves);
  std::cout << from_three << quarter << nowhere << halves << std::endl;

  int* results = on_device<int>({});
  with_storage([&](void* storage, size_t& bytes) { return cub::DeviceReduce::Sum(storage, bytes, halves, results, 10000); });
  show_device("sum of truncated halves", results, 1);
  with_storage([&](void* storage, size_t& bytes) { return cub::DeviceScan::ExclusiveSum(storage, bytes, halves, results, 9); });
  show_device("scan", results, 9);
  cub::ConstantInputIterator<bool> every(true);
  with_storage([&](void* storage, size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, from_three, every, nowhere, results, 77);
  });
  show_device("selected", results, 1);

  // With no policy named, Thrust runs these iterators on the device.
  cub::TransformInputIterator<int, Halve, int*> stored(on_device<int>({3, 5, 9}), Halve());
  show("thrust", thrust::reduce(stored, stored + 3));

  cub::TexRefInputIterator<int, 1> texture;
  check(texture.BindTexture(on_device<int>({7, 8, 9}), 3 * sizeof(int)));
  gather<<<1, 3>>>(texture, results);
  show_device("texture", results, 3);
}
