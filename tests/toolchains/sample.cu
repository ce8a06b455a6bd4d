// The file that each cell of the matrix in docs/toolchains.md compiles.
#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <vector>

__global__ void wave(float* p) { p[threadIdx.x] = sinpif(p[threadIdx.x]) + rsqrtf(2.0f); }

double on_host(const std::vector<std::string>& words, std::function<double()> scale) {
  return rsqrt(scale()) + cospi(1.0 * words.front().size());
}
