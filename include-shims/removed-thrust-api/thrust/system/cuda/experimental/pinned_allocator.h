// CUDA 12.0 removed this header, so it keeps to C++11. The successor hands out fancy pointers; this one, plain.
#pragma once
#include <cstddef>
#include <cuda_runtime_api.h>
#include <new>
#include <thrust/detail/config.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/system_error.h>
#include <type_traits>

THRUST_NAMESPACE_BEGIN
namespace system { namespace cuda { namespace experimental {

template <class Item>
struct pinned_allocator {
  using value_type = Item;
  using pointer = Item*;
  using const_pointer = const Item*;
  using reference = typename ::std::add_lvalue_reference<Item>::type;
  using const_reference = typename ::std::add_lvalue_reference<const Item>::type;
  using size_type = ::std::size_t;
  using difference_type = ::std::ptrdiff_t;

  template <class Other>
  struct rebind {
    using other = pinned_allocator<Other>;
  };

  __host__ __device__ pinned_allocator() {}
  template <class Other>
  __host__ __device__ pinned_allocator(const pinned_allocator<Other>&) {}

  template <class Held>
  __host__ __device__ Held* address(Held& held) { return &held; }
  size_type max_size() const { return ~size_type(0) / sizeof(Item); }

  // Reading the last error clears it, so that a later, unrelated check does not see ours.
  Item* allocate(size_type count, const Item* = nullptr) {
    if (count > max_size()) throw ::std::bad_alloc();
    void* memory = nullptr;
    if (cudaMallocHost(&memory, count * sizeof(Item)) == cudaSuccess) return static_cast<Item*>(memory);
    cudaGetLastError();
    throw ::std::bad_alloc();
  }

  void deallocate(Item* memory, size_type) {
    const cudaError_t status = cudaFreeHost(memory);
    cudaGetLastError();
    if (status != cudaSuccess) throw THRUST_NS_QUALIFIER::system_error(status, THRUST_NS_QUALIFIER::cuda_category());
  }

  __host__ __device__ bool operator==(const pinned_allocator&) const { return true; }
  __host__ __device__ bool operator!=(const pinned_allocator&) const { return false; }
};

}}}

namespace cuda { namespace experimental {
using THRUST_NS_QUALIFIER::system::cuda::experimental::pinned_allocator;
}}
THRUST_NAMESPACE_END
