/* The driver's old signatures and undeclared entry points, in the subset that C and C++ share. */
#include <cuda.h>
#include <string.h>
#include "check.h"

static void show_range(CUdeviceptr memory, CUmem_range_attribute attribute) {
  int value = 99;
  cuMemRangeGetAttribute(&value, sizeof value, attribute, memory, 4096);
  printf("range attribute %d: %d\n", (int)attribute, value);
}

static void contexts(void) {
  CUcontext context;
  unsigned flags;
  SHOW(cuCtxCreate_v2(&context, CU_CTX_SCHED_SPIN, 0));
  SHOW(cuCtxCreate_v3(&context, NULL, 0, CU_CTX_SCHED_BLOCKING_SYNC, 0));
  SHOW(cuCtxCreate(&context, CU_CTX_SCHED_YIELD, 0));
  cuCtxGetFlags(&flags);
  SHOW(flags);
}

static void memory_calls(CUstream stream, CUdeviceptr memory) {
  CUdeviceptr to = memory + 8;
  CUmemcpyAttributes attributes;
  CUDA_MEMCPY3D_BATCH_OP invalid;
  size_t size = 4, start = 0, refused = 7;
  SHOW(cuMemAdvise(memory, 4096, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
  show_range(memory, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION);
  SHOW(cuMemPrefetchAsync(memory, 4096, 0, stream));
  show_range(memory, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION);
  memset(&attributes, 0, sizeof attributes);
  memset(&invalid, 0, sizeof invalid);
  attributes.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  cuMemsetD32Async(memory, 42, 1, stream);
  SHOW(cuMemcpyBatchAsync(&to, &memory, &size, 1, &attributes, &start, 1, &refused, stream));
  cuStreamSynchronize(stream);
  SHOW(*(int *)to);
  SHOW(cuMemcpy3DBatchAsync(1, &invalid, &refused, 0, stream));
  SHOW(refused);
}

static void graphs(CUstream stream, CUdeviceptr memory) {
  CUgraphNodeParams *empty = (CUgraphNodeParams *)__builtin_calloc(1, sizeof *empty);
  CUstreamCaptureStatus status;
  const CUgraphNode *nodes;
  CUgraphNode first, second, from, to;
  CUgraph graph;
  size_t count;
  empty->type = CU_GRAPH_NODE_TYPE_EMPTY;
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuMemsetD32Async(memory, 1, 1, stream);
  SHOW(cuStreamGetCaptureInfo(stream, &status, NULL, &graph, &nodes, &count));
  first = nodes[0];
  SHOW(cuGraphAddNode(&second, graph, &first, 1, empty));
  SHOW(cuStreamUpdateCaptureDependencies(stream, &second, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
  SHOW(cuStreamGetCaptureInfo_v2(stream, &status, NULL, &graph, &nodes, &count));
  SHOW(count == 1 && nodes[0] == second);
  cuStreamEndCapture(stream, &graph);
  SHOW(cuGraphGetEdges(graph, &from, &to, &count));
  SHOW(from == first && to == second);
  SHOW(cuGraphRemoveDependencies(graph, &first, &second, 1));
  SHOW(cuGraphAddDependencies(graph, &second, &first, 1));
  SHOW(cuGraphNodeGetDependencies(first, &from, &count));
  SHOW(cuGraphNodeGetDependentNodes(second, &to, &count));
  SHOW(from == second && to == first);
}

static void driver_calls(void) {
  CUdeviceptr memory;
  CUstream stream;
  cuInit(0);
  contexts();
  cuStreamCreate(&stream, 0);
  cuMemAllocManaged(&memory, 4096, CU_MEM_ATTACH_GLOBAL);
  memory_calls(stream, memory);
  graphs(stream, memory);
}
