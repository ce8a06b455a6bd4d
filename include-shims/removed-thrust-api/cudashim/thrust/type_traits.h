#pragma once
#include <cudashim/thrust/namespace.h>
#include <type_traits>

CUDASHIM_THRUST_BEGIN

using ::std::void_t;

template <class...>
struct voider {
  using type = void;
};

// The same entities as the standard's where it has them, or `using namespace` of both would be ambiguous.
#ifdef __cpp_lib_remove_cvref
using ::std::remove_cvref;
using ::std::remove_cvref_t;
#else
template <class Qualified>
struct remove_cvref : ::std::remove_cv<::std::remove_reference_t<Qualified>> {};
template <class Qualified>
using remove_cvref_t = typename remove_cvref<Qualified>::type;
#endif

template <bool... Terms>
constexpr bool conjunction_value_v = (Terms && ...);
template <bool... Terms>
constexpr bool disjunction_value_v = (Terms || ...);
template <bool Term>
constexpr bool negation_value_v = !Term;

template <bool... Terms>
struct conjunction_value : ::std::bool_constant<conjunction_value_v<Terms...>> {};
template <bool... Terms>
struct disjunction_value : ::std::bool_constant<disjunction_value_v<Terms...>> {};
template <bool Term>
struct negation_value : ::std::bool_constant<!Term> {};

CUDASHIM_THRUST_END
