#pragma once
#include <cudashim/cub/namespace.cuh>

CUDASHIM_CUB_BEGIN

// CUB kept the function, as an internal.
template <int Count>
_CCCL_HOST_DEVICE cudaError_t AliasTemporaries(void* storage, size_t& bytes, void* (&parts)[Count], const size_t (&sizes)[Count]) {
#if CUB_VERSION >= 300200
  return detail::alias_temporaries(storage, bytes, parts, sizes);
#else
  return detail::AliasTemporaries(storage, bytes, parts, sizes);
#endif
}

CUDASHIM_CUB_END
