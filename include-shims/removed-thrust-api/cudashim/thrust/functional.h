#pragma once
#include <cuda/std/type_traits>
#include <cudashim/thrust/namespace.h>

CUDASHIM_THRUST_BEGIN

template <class Argument, class Result>
struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
  using cudashim_keeps_result_type = void;
};

template <class First, class Second, class Result>
struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

// Unlike cuda::std::identity, this converts to Value. What the conversion made is returned by value, so it cannot dangle.
template <class Value = void>
struct identity : unary_function<Value, Value> {
  _CCCL_HOST_DEVICE constexpr const Value& operator()(const Value& same) const { return same; }

  template <class Exact, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Exact, Value>, int> = 0>
  _CCCL_HOST_DEVICE constexpr Exact& operator()(Exact& same) const { return same; }

  _CCCL_EXEC_CHECK_DISABLE
  _CCCL_HOST_DEVICE constexpr Value operator()(::cuda::std::remove_reference_t<Value>&& converted) const {
    return static_cast<Value&&>(converted);
  }
};

template <>
struct identity<void> {
  using is_transparent = void;

  _CCCL_EXEC_CHECK_DISABLE
  template <class Value>
  _CCCL_HOST_DEVICE constexpr Value operator()(Value&& same) const { return static_cast<Value&&>(same); }
};

template <class Predicate>
struct unary_negate : unary_function<typename Predicate::argument_type, bool> {
  _CCCL_HOST_DEVICE explicit unary_negate(Predicate negated) : pred(negated) {}

  _CCCL_EXEC_CHECK_DISABLE
  _CCCL_HOST_DEVICE bool operator()(const typename Predicate::argument_type& tested) { return !pred(tested); }

  Predicate pred;
};

template <class Predicate>
struct binary_negate
    : binary_function<typename Predicate::first_argument_type, typename Predicate::second_argument_type, bool> {
  _CCCL_HOST_DEVICE explicit binary_negate(Predicate negated) : pred(negated) {}

  _CCCL_EXEC_CHECK_DISABLE
  _CCCL_HOST_DEVICE bool operator()(const typename binary_negate::first_argument_type& first,
                                    const typename binary_negate::second_argument_type& second) {
    return !pred(first, second);
  }

  Predicate pred;
};

template <class Predicate>
_CCCL_HOST_DEVICE unary_negate<Predicate> not1(const Predicate& negated) { return unary_negate<Predicate>(negated); }

template <class Predicate>
_CCCL_HOST_DEVICE binary_negate<Predicate> not2(const Predicate& negated) { return binary_negate<Predicate>(negated); }

CUDASHIM_THRUST_END

// Up to CUDA 12.8 a transform_iterator converted to its function's result_type, which decides the type that
// a scan or a reduction adds in. Functions built on the unary_function above get that back; no other type changes.
#if THRUST_VERSION >= 300000
THRUST_NAMESPACE_BEGIN
struct use_default;
template <class, class, class, class>
class transform_iterator;

namespace detail {
template <class, class>
struct transform_iterator_reference;
template <class, class, class, class>
struct make_transform_iterator_base;

template <class Function, class Source, class = void>
struct cudashim_transformed : transform_iterator_reference<Function, Source> {};

template <class Function, class Source>
struct cudashim_transformed<
    Function, Source, ::cuda::std::void_t<typename Function::cudashim_keeps_result_type, typename Function::result_type>> {
  using type = typename Function::result_type;
};

template <class Adaptor, class Derived>
struct cudashim_with_derived;

template <template <class...> class Adaptor, class Replaced, class... Rest, class Derived>
struct cudashim_with_derived<Adaptor<Replaced, Rest...>, Derived> {
  using type = Adaptor<Derived, Rest...>;
};

// Thrust's own base for the iterator with its reference type spelled out, made a base of the iterator that was named.
template <class Function, class Source, class Value>
struct make_transform_iterator_base<Function, Source, use_default, Value> {
  using reference = typename cudashim_transformed<Function, Source>::type;
  using spelled_out = typename make_transform_iterator_base<Function, Source, reference, Value>::type;
  using type = typename cudashim_with_derived<spelled_out, transform_iterator<Function, Source, use_default, Value>>::type;
};
}
THRUST_NAMESPACE_END
#endif
