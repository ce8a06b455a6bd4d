// The standard part of thrust::optional. Its extensions (map, take, conjunction...) fail to compile.
#pragma once
#include <cuda/std/optional>
#include <cuda/std/variant>
#include <cudashim/thrust/namespace.h>
#include <thrust/detail/config.h>

#define THRUST_OPTIONAL_CPP11_CONSTEXPR constexpr

CUDASHIM_THRUST_BEGIN

using ::cuda::std::bad_optional_access;
using ::cuda::std::in_place;
using ::cuda::std::in_place_t;
using ::cuda::std::make_optional;
using ::cuda::std::monostate;
using ::cuda::std::nullopt;
using ::cuda::std::nullopt_t;
using ::cuda::std::optional;

CUDASHIM_THRUST_END
