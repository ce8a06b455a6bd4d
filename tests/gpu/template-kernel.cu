// old: cuda-12.4
// flags: parts/fill.cu -Werror all-warnings
// allow: template-kernel-linkage,cuda-deprecations
#include "check.h"

template <class T> __global__ void fill(T *out, T value);

int main() {
  double4 *out;
  cudaMallocManaged(&out, sizeof *out);
  fill<<<1, 1>>>(out, make_double4(1, 2, 3, 4));
  SHOW(cudaDeviceSynchronize());
  SHOW(out->w);
  SHOW(alignof(double4));
}
