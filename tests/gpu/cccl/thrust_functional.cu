// old: cuda-12.4
// flags: -std=c++17
#include "show.cuh"
#include <thrust/count.h>
#include <thrust/device_ptr.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/limits.h>
#include <thrust/optional.h>
#include <thrust/scan.h>
#include <thrust/type_traits/logical_metafunctions.h>
#include <thrust/type_traits/remove_cvref.h>
#include <thrust/type_traits/void_t.h>

// Returns bool but promises int: a scan over it must count, not saturate.
struct IsOdd : thrust::unary_function<int, int> {
  __host__ __device__ bool operator()(argument_type number) const { return number % 2; }
};

struct Divides : thrust::binary_function<int, int, bool> {
  __host__ __device__ result_type operator()(first_argument_type factor, second_argument_type of) const { return of % factor == 0; }
};

template <class Iterator>
__global__ void gather(Iterator from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }

__global__ void optionals(int* results) {
  thrust::optional<int> absent = thrust::nullopt, present = thrust::make_optional(4), built(thrust::in_place, 6);
  results[0] = absent.value_or(-1);
  results[1] = *present + *built;
  results[2] = absent < present;
}

int main() {
  show("host", thrust::identity<int>()(2.5f), thrust::identity<>()(2.5f), thrust::not1(IsOdd())(3.9), thrust::not2(Divides())(2, 5),
       thrust::not2(thrust::less<int>())(1.2, 1.7));
  show("traits", thrust::numeric_limits<short>::max(), sizeof(thrust::remove_cvref_t<const short&>),
       std::is_void<thrust::void_t<int>>::value, std::is_void<thrust::voider<int>::type>::value,
       thrust::conjunction_value<true, false>::value, thrust::disjunction_value_v<true, false>, thrust::negation_value_v<true>);
  try {
    thrust::optional<int>().value();
  } catch (const thrust::bad_optional_access&) {
    show("empty optional throws", true);
  }

  thrust::device_ptr<float> reals(on_device<float>({0.5f, 2.5f, 0.0f, -1.5f}));
  show("count", thrust::count_if(reals, reals + 4, thrust::identity<int>()),
       thrust::count_if(reals, reals + 4, thrust::not1(thrust::identity<int>())));
  float* gathered = on_device<float>({});
  gather<<<1, 4>>>(thrust::make_transform_iterator(reals, thrust::identity<int>()), gathered);
  show_device("converted", gathered, 4);

  int* results = on_device<int>({});
  auto odd = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), IsOdd());
  show("value size", sizeof(*odd));
  thrust::inclusive_scan(odd, odd + 8, thrust::device_ptr<int>(results));
  show_device("scan", results, 8);
  optionals<<<1, 1>>>(results);
  show_device("optional", results, 3);
}
