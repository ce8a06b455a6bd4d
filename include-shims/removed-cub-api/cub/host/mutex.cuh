#pragma once
#include <cub/config.cuh>
#include <cudashim/cub/namespace.cuh>
#include <mutex>

CUDASHIM_CUB_BEGIN

struct Mutex {
  void Lock() { mtx.lock(); }
  void Unlock() { mtx.unlock(); }
  ::std::mutex mtx;
};

CUDASHIM_CUB_END
