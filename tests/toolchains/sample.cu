// The file that each cell of the matrix in docs/toolchains.md compiles.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

__global__ void wave(float* p) { p[threadIdx.x] = sinpif(p[threadIdx.x]) + rsqrtf(2.0f); }

int main() {
  std::vector<std::string> words{"b", "a"};
  std::sort(words.begin(), words.end());
  std::function<double()> half = [n = std::make_shared<double>(4)] { return rsqrt(*n); };
  std::map<std::string, double> values{{words[0], half() + cospi(1.0)}};
  return values["a"] == -0.5 ? 0 : 1;
}
