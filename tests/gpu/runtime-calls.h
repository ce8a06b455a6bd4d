/* The runtime's old signatures and removed functions, in the subset that C and C++ share. */
#include <cuda_runtime_api.h>
#include <string.h>
#include "check.h"

static void show_range(void *memory, enum cudaMemRangeAttribute attribute) {
  int value = 99;
  cudaMemRangeGetAttribute(&value, sizeof value, attribute, memory, 4096);
  printf("range attribute %d: %d\n", (int)attribute, value);
}

static void managed_memory(cudaStream_t stream) {
  void *memory;
  int device;
  cudaMallocManaged(&memory, 4096, cudaMemAttachGlobal);
  for (device = cudaInvalidDeviceId; device < 2; ++device) {
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseSetPreferredLocation, device));
    SHOW(cudaGetLastError());
    show_range(memory, cudaMemRangeAttributePreferredLocation);
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseUnsetPreferredLocation, device));
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseSetAccessedBy, device));
    show_range(memory, cudaMemRangeAttributeAccessedBy);
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseUnsetAccessedBy, device));
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseSetReadMostly, device));
    show_range(memory, cudaMemRangeAttributeReadMostly);
    SHOW(cudaMemAdvise(memory, 4096, cudaMemAdviseUnsetReadMostly, device));
    SHOW(cudaMemPrefetchAsync(memory, 4096, device, stream));
    cudaStreamSynchronize(stream);
    show_range(memory, cudaMemRangeAttributeLastPrefetchLocation);
  }
}

static void graphs(void) {
  cudaGraph_t graph;
  cudaGraphNode_t first, second, from[2], to[2];
  size_t count = 2;
  struct cudaGraphNodeParams *empty = (struct cudaGraphNodeParams *)__builtin_calloc(1, sizeof *empty);
  empty->type = cudaGraphNodeTypeEmpty;
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddNode(&first, graph, NULL, 0, empty));
  SHOW(cudaGraphAddNode(&second, graph, &first, 1, empty));
  SHOW(cudaGraphGetEdges(graph, from, to, &count));
  SHOW(count == 1 && from[0] == first && to[0] == second);
  SHOW(cudaGraphRemoveDependencies(graph, &first, &second, 1));
  SHOW(cudaGraphAddDependencies(graph, &second, &first, 1));
  SHOW(cudaGraphAddDependencies(graph, &second, &first, 1));
  SHOW(cudaGraphNodeGetDependencies(first, from, &count));
  SHOW(count == 1 && from[0] == second);
  SHOW(cudaGraphNodeGetDependentNodes(second, to, &count));
  SHOW(count == 1 && to[0] == first);
}

static void capture(cudaStream_t stream, void *memory) {
  enum cudaStreamCaptureStatus status;
  const cudaGraphNode_t *nodes;
  cudaGraphNode_t node;
  cudaGraph_t graph;
  size_t count = 9;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(memory, 1, 4, stream);
  SHOW(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, &nodes, &count));
  SHOW(status * 10 + count);
  SHOW(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL));
  cudaGraphAddEmptyNode(&node, graph, NULL, 0);
  SHOW(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamAddCaptureDependencies));
  SHOW(cudaStreamGetCaptureInfo_v2(stream, &status, NULL, NULL, &nodes, &count));
  SHOW(count);
  SHOW(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
  SHOW(cudaStreamGetCaptureInfo_v2(stream, &status, NULL, NULL, &nodes, &count));
  SHOW(count == 1 && nodes[0] == node);
  cudaStreamEndCapture(stream, &graph);
}

static void batches(cudaStream_t stream, char *memory) {
  char text[] = "abcdefgh", back[9] = "";
  void *to[2], *from[2];
  size_t sizes[2] = {4, 4}, start = 0, refused = 7;
  struct cudaMemcpyAttributes attributes;
  struct cudaMemcpy3DBatchOp copies[2];
  memset(&attributes, 0, sizeof attributes);
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  to[0] = memory + 4, to[1] = memory, from[0] = text, from[1] = text + 4;
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &start, 1, &refused, stream));
  SHOW(refused);
  to[1] = NULL;
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &start, 1, &refused, stream));
  SHOW(refused);

  memset(copies, 0, sizeof copies);
  copies[0].src.type = copies[0].dst.type = cudaMemcpyOperandTypePointer;
  copies[0].src.op.ptr.ptr = memory, copies[0].dst.op.ptr.ptr = back;
  copies[0].extent.width = 8, copies[0].extent.height = copies[0].extent.depth = 1;
  copies[0].srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  refused = 7;
  SHOW(cudaMemcpy3DBatchAsync(1, copies, &refused, 0, stream));
  SHOW(refused);
  cudaStreamSynchronize(stream);
  puts(back);
  SHOW(cudaMemcpy3DBatchAsync(2, copies, &refused, 0, stream));
  SHOW(refused);
}

static void thread_functions(void) {
  enum cudaFuncCache choice;
  size_t limit;
  SHOW(cudaThreadSetLimit(cudaLimitStackSize, 4096));
  SHOW(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  SHOW(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
  SHOW(cudaThreadGetCacheConfig(&choice));
  SHOW(limit + choice);
  SHOW(cudaThreadSynchronize());
  SHOW(cudaThreadExit());
  SHOW(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  SHOW(limit);
}

static void runtime_calls(void) {
  cudaStream_t stream;
  void *memory;
  cudaStreamCreate(&stream);
  cudaMalloc(&memory, 64);
  managed_memory(stream);
  graphs();
  capture(stream, memory);
  batches(stream, (char *)memory);
  thread_functions();
}
