// Prints a hash of the bits of the six functions that glibc and CUDA both declare: on the GPU, or with an argument on the host.
#include <cmath>
#include <cstdio>
#include <cstring>

constexpr int points = 4096, functions = 6;

__host__ __device__ void evaluate(int point, double* results) {
  double x = (point - 100) / 37.0;
  float y = x;
  double values[functions] = {sinpi(x), cospi(x), rsqrt(fabs(x)), sinpif(y), cospif(y), rsqrtf(fabsf(y))};
  memcpy(results + point * functions, values, sizeof values);
}

__global__ void evaluate_all(double* results) { evaluate(blockIdx.x, results); }

int main(int count, char**) {
  static double results[points * functions];
  if (count > 1) {
    for (int point = 0; point < points; ++point) evaluate(point, results);
  } else {
    double* on_device;
    if (cudaMalloc(&on_device, sizeof results) != cudaSuccess) return 1;
    evaluate_all<<<points, 1>>>(on_device);
    if (cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  }
  unsigned long long hash = 0;
  for (size_t at = 0; at < sizeof results; ++at) hash = hash * 131 + reinterpret_cast<unsigned char*>(results)[at];
  std::printf("%016llx\n", hash);
  return results[137 * functions + 1] == -1 ? 0 : 1;
}
