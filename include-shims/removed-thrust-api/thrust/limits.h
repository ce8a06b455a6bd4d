#pragma once
#include <cudashim/thrust/namespace.h>
#include <limits>
#include <thrust/detail/config.h>

CUDASHIM_THRUST_BEGIN

template <class Number>
struct numeric_limits : ::std::numeric_limits<Number> {};

CUDASHIM_THRUST_END
