#pragma once
#include <cuda/std/functional>
#include <cuda/std/type_traits>
#include <cudashim/cub/namespace.cuh>

CUDASHIM_CUB_BEGIN

// CUDA 12 ended with these same aliases, and CUB's fast paths look for the types.
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;

// Not cuda::maximum and cuda::minimum: those pick the other operand on a tie or a NaN, depending on the release.
template <bool Larger>
struct cudashim_first_unless_beaten {
  _CCCL_EXEC_CHECK_DISABLE
  template <class First, class Second>
  _CCCL_HOST_DEVICE constexpr ::cuda::std::common_type_t<First, Second> operator()(First&& first, Second&& second) const {
    if constexpr (Larger) {
      return second > first ? second : first;
    } else {
      return second < first ? second : first;
    }
  }
};

// The operator is inherited so that specialising it fails to compile. A specialisation used to change
// DeviceReduce::Max, and would now be ignored without a word.
struct Max : cudashim_first_unless_beaten<true> {};
struct Min : cudashim_first_unless_beaten<false> {};

template <class Operator>
struct BinaryFlip {
  Operator binary_op;

  _CCCL_HOST_DEVICE explicit BinaryFlip(Operator flipped) : binary_op(flipped) {}

  template <class First, class Second>
  _CCCL_DEVICE auto operator()(First&& first, Second&& second)
      -> decltype(binary_op(static_cast<Second&&>(second), static_cast<First&&>(first))) {
    return binary_op(static_cast<Second&&>(second), static_cast<First&&>(first));
  }
};

template <class Operator>
_CCCL_HOST_DEVICE BinaryFlip<Operator> MakeBinaryFlip(Operator flipped) {
  return BinaryFlip<Operator>(flipped);
}

CUDASHIM_CUB_END
