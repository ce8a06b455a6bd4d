// old: headers-11.7
#include <cuda.h>
#include <cuda_runtime_api.h>
#include "check.h"

static void runtime_calls(cudaStream_t stream, cudaGraph_t graph, cudaGraph_t larger) {
  enum cudaGraphExecUpdateResult result;
  enum cudaStreamCaptureStatus status;
  cudaGraphExec_t executable;
  cudaGraphNode_t culprit;
  void *entry = NULL;
  char log[64] = "";
  SHOW(cudaGraphInstantiate(&executable, graph, &culprit, log, sizeof log));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphExecUpdate(executable, graph, &culprit, &result));
  SHOW(result);
  SHOW(cudaGraphExecUpdate(executable, larger, &culprit, &result));
  /* Since CUDA 12 the runtime may give another reason, in C++ too. */
  SHOW(result == cudaGraphExecUpdateSuccess);
  SHOW(cudaStreamGetCaptureInfo(stream, &status, NULL));
  SHOW(status);
  SHOW(cudaGetDriverEntryPoint("cuInit", &entry, cudaEnableDefault));
  SHOW(entry != NULL);
}

static void driver_calls(CUstream stream, CUgraph graph, CUgraph larger) {
  CUgraphExecUpdateResult result;
  CUstreamCaptureStatus status;
  CUgraphExec executable;
  CUgraphNode culprit;
  void *entry = NULL;
  int value;
  SHOW(cuGraphInstantiate(&executable, graph, &culprit, NULL, 0));
  SHOW(cuGraphInstantiate_v2(&executable, graph, &culprit, NULL, 0));
  SHOW(cuGraphExecUpdate(executable, larger, &culprit, &result));
  SHOW(result);
  SHOW(cuStreamGetCaptureInfo(stream, &status, NULL));
  SHOW(cuGetProcAddress("cuNoSuchFunction", &entry, 11070, 0));
  SHOW(cuGetProcAddress("cuInit", &entry, 11070, 0));
  SHOW(entry != NULL);
  SHOW(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS, 0));
  SHOW(value);
  SHOW(CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V2);
  SHOW(CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V2);
}

int main(void) {
  cudaGraph_t graph, larger;
  cudaGraphNode_t node;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&node, graph, NULL, 0);
  cudaGraphClone(&larger, graph);
  cudaGraphAddEmptyNode(&node, larger, NULL, 0);
  runtime_calls(stream, graph, larger);
  driver_calls(stream, graph, larger);
  return 0;
}
