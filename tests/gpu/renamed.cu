#include <cudaTypedefs.h>
#include <cufft.h>
#include <cuda_surface_types.h>
#include <cuda_texture_types.h>
#include <surface_functions.h>
#include <texture_fetch_functions.h>
#include <initializer_list>
#include "check.h"

static void graphs(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
  cudaGraphEdgeData data = {};
  cudaGraphNode_t first, second, from, to;
  cudaGraph_t graph;
  size_t count = 1;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamGetCaptureInfo_v3(stream, &status, nullptr, &graph));
  SHOW(cudaGraphAddNode_v2(&first, graph, nullptr, nullptr, 0, &empty));
  SHOW(cudaGraphAddNode_v2(&second, graph, &first, &data, 1, &empty));
  SHOW(cudaStreamUpdateCaptureDependencies_v2(stream, &second, &data, 1));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaGraphRemoveDependencies_v2(graph, &first, &second, &data, 1));
  SHOW(cudaGraphAddDependencies_v2(graph, &second, &first, &data, 1));
  SHOW(cudaGraphGetEdges_v2(graph, &from, &to, &data, &count));
  SHOW(from == second && to == first);
  SHOW(cudaGraphNodeGetDependencies_v2(first, &to, &data, &count));
  SHOW(cudaGraphNodeGetDependentNodes_v2(second, &from, &data, &count));
  SHOW(from == first && to == second);
}

int main() {
  cudaDeviceProp properties;
  cudaStream_t stream;
  cudaEvent_t event;
  void *memory;
  float elapsed;
  int value;
  SHOW(cudaGetDeviceProperties_v2(&properties, 0));
  SHOW(properties.multiProcessorCount);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMaxTimelineSemaphoreInteropSupported, 0));
  SHOW(value);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrCooperativeMultiDeviceLaunch, 0));
  SHOW(value);

  cudaStreamCreate(&stream);
  cudaMallocManaged(&memory, 4096);
  SHOW(cudaMemAdvise_v2(memory, 4096, cudaMemAdviseSetPreferredLocation, {cudaMemLocationTypeHost, 0}));
  SHOW(cudaMemPrefetchAsync_v2(memory, 4096, {cudaMemLocationTypeDevice, 0}, 0, stream));
  for (auto attribute : {cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeLastPrefetchLocation}) {
    cudaMemRangeGetAttribute(&value, sizeof value, attribute, memory, 4096);
    SHOW(value);
  }
  cudaEventCreate(&event);
  cudaEventRecord(event, stream);
  cudaEventSynchronize(event);
  SHOW(cudaEventElapsedTime_v2(&elapsed, event, event));
  SHOW(elapsed == 0);
  SHOW(cudaSignalExternalSemaphoresAsync_v2(nullptr, nullptr, 0, stream));
  SHOW(cudaWaitExternalSemaphoresAsync_v2(nullptr, nullptr, 0, stream));
  graphs(stream);

  PFN_cuDeviceGetCount count_devices;
  SHOW(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", (void **)&count_devices, 12000, cudaEnableDefault));
  SHOW(count_devices(&value));
  SHOW(value);
  printf("%d %d %d\n", CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_PARSE_ERROR, CUFFT_LICENSE_ERROR);
}
