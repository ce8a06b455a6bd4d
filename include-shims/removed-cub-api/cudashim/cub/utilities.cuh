#pragma once
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cudashim/cub/namespace.cuh>

CUDASHIM_CUB_BEGIN

template <int Number>
struct Int2Type {
  enum { VALUE = Number };
};

template <bool Condition, class Then, class Else>
struct If {
  using Type = ::cuda::std::conditional_t<Condition, Then, Else>;
};

template <bool Condition, class Result = void>
struct EnableIf {
  using Type = ::cuda::std::enable_if_t<Condition, Result>;
};

template <class Left, class Right>
struct Equals {
  static constexpr int VALUE = ::cuda::std::is_same_v<Left, Right>;
  static constexpr int NEGATE = !VALUE;
};

template <class Tested>
struct IsPointer {
  static constexpr int VALUE = ::cuda::std::is_pointer_v<Tested>;
};

template <class Tested>
struct IsVolatile {
  static constexpr int VALUE = ::cuda::std::is_volatile_v<Tested>;
};

template <class Qualified, class = Qualified>
struct RemoveQualifiers {
  using Type = ::cuda::std::remove_cv_t<Qualified>;
};

template <class Item, int Count>
struct ArrayWrapper {
  _CCCL_HOST_DEVICE ArrayWrapper() {}
  Item array[Count];
};

template <class Floating>
struct cudashim_finite_limits {
  static_assert(::cuda::std::numeric_limits<Floating>::is_specialized, "cub::FpLimits needs cuda::std::numeric_limits");
  _CCCL_HOST_DEVICE static Floating Max() { return (::cuda::std::numeric_limits<Floating>::max)(); }
  _CCCL_HOST_DEVICE static Floating Lowest() { return ::cuda::std::numeric_limits<Floating>::lowest(); }
};

// An alias, so that specialising it fails to compile: CUB would no longer read the specialisation.
template <class Floating>
using FpLimits = cudashim_finite_limits<Floating>;

template <class Dividend, class Divisor>
_CCCL_HOST_DEVICE constexpr Dividend DivideAndRoundUp(Dividend dividend, Divisor divisor) {
  return static_cast<Dividend>(dividend / divisor + static_cast<int>(dividend % divisor != 0));
}

// On a tie or a NaN, min gives its second operand and max its first. The parentheses keep macros away.
template <class First, class Second>
_CCCL_HOST_DEVICE constexpr auto(min)(First&& first, Second&& second)
    -> decltype(first < second ? static_cast<First&&>(first) : static_cast<Second&&>(second)) {
  return first < second ? static_cast<First&&>(first) : static_cast<Second&&>(second);
}

template <class First, class Second>
_CCCL_HOST_DEVICE constexpr auto(max)(First&& first, Second&& second)
    -> decltype(first < second ? static_cast<Second&&>(second) : static_cast<First&&>(first)) {
  return first < second ? static_cast<Second&&>(second) : static_cast<First&&>(first);
}

template <class Item>
_CCCL_DEVICE void Swap(Item& left, Item& right) {
  Item kept = left;
  left = right;
  right = kept;
}

CUDASHIM_CUB_END
