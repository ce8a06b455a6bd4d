// flags: --default-stream per-thread
// old-flags: -DcudaStreamGetCaptureInfo_v2=cudaStreamGetCaptureInfo
#include "runtime-calls.h"

int main() {
  runtime_calls();
  int *memory, values[] = {1, 2}, *from = values;
  cudaMallocManaged(&memory, 4096);
  SHOW(cudaMemPrefetchAsync(memory, 4096, 0));
  show_range(memory, cudaMemRangeAttributeLastPrefetchLocation);
  SHOW(cudaMemPrefetchAsync(memory, 4096, cudaMemLocation{cudaMemLocationTypeHost, 0}, 0));
  show_range(memory, cudaMemRangeAttributeLastPrefetchLocation);

  cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream};
  size_t size = sizeof values, refused;
  SHOW(cudaMemcpyBatchAsync(&memory, &from, &size, 1, attributes, &refused, cudaStreamPerThread));
  cudaDeviceSynchronize();
  SHOW(memory[1]);
}
