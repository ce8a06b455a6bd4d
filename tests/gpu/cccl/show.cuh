// Prints results exactly: floating values in hexadecimal, so that a NaN or a zero's sign shows.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <initializer_list>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::printf("failed: %s\n", cudaGetErrorName(status));
    std::exit(1);
  }
}

template <class Item>
Item* on_device(std::initializer_list<Item> items, size_t room = 256) {
  Item* copy;
  check(cudaMalloc(&copy, room * sizeof(Item)));
  check(cudaMemset(copy, 0, room * sizeof(Item)));
  check(cudaMemcpy(copy, items.begin(), items.size() * sizeof(Item), cudaMemcpyHostToDevice));
  return copy;
}

inline void show_item(double item) { item != item ? std::printf(" nan") : std::printf(" %a", item); }
inline void show_item(float item) { show_item(double(item)); }
template <class Integer>
void show_item(Integer item) { std::printf(" %lld", static_cast<long long>(item)); }

template <class... Items>
void show(const char* label, Items... items) {
  std::printf("%s:", label);
  (show_item(items), ...);
  std::printf("\n");
}

template <class Item>
void show_device(const char* label, const Item* items, int count) {
  check(cudaGetLastError());
  std::printf("%s:", label);
  for (int index = 0; index < count; ++index) {
    Item item;
    check(cudaMemcpy(&item, items + index, sizeof item, cudaMemcpyDeviceToHost));
    show_item(item);
  }
  std::printf("\n");
}

// Runs a device-wide CUB algorithm, which is called once for its storage size and once for its result.
template <class Algorithm>
void with_storage(Algorithm algorithm) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  check(algorithm(on_device<char>({}, bytes + 1), bytes));
}
