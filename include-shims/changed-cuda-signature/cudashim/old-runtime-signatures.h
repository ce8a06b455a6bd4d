/* The runtime signatures of CUDA 11 and 12. Define CUDASHIM_RESTORE_<function> for each one wanted. */
#ifndef CUDASHIM_OLD_RUNTIME_SIGNATURES_H
#define CUDASHIM_OLD_RUNTIME_SIGNATURES_H
#pragma GCC system_header
#include "overload.h"

#define CUDASHIM_CALL static __inline__ cudaError_t
#ifdef __cplusplus
#define CUDASHIM_OR_ZERO = 0
#else
#define CUDASHIM_OR_ZERO
#endif

#ifdef __cplusplus
extern "C++" {
#endif

#if defined CUDASHIM_RESTORE_cudaMemAdvise || defined CUDASHIM_RESTORE_cudaMemPrefetchAsync
static __inline__ struct cudaMemLocation cudashim_location(int device) {
  struct cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}
#endif

#ifdef CUDASHIM_RESTORE_cudaMemAdvise
CUDASHIM_CALL CUDASHIM_OLD(cudaMemAdvise)(const void *memory, size_t bytes, enum cudaMemoryAdvise advice, int device) {
  const cudaError_t status = cudaMemAdvise(memory, bytes, advice, cudashim_location(device));
  const int needs_gpu = device != cudaCpuDeviceId && (advice == cudaMemAdviseSetPreferredLocation ||
                                                      advice == cudaMemAdviseSetAccessedBy ||
                                                      advice == cudaMemAdviseUnsetAccessedBy);
  int ignored;
  /* An unknown GPU was an invalid device, not an invalid value. Asking about it also sets the last error to that. */
  if (status == cudaErrorInvalidValue && needs_gpu &&
      cudaDeviceGetAttribute(&ignored, cudaDevAttrWarpSize, device) == cudaErrorInvalidDevice)
    return cudaErrorInvalidDevice;
  return status;
}
#if __cplusplus >= 201103L
void cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocationType) = delete; /* {type} is no device number */
#endif
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaMemAdvise)
#undef cudaMemAdvise
#define cudaMemAdvise(...) CUDASHIM_BY_LAST_TYPE(struct cudaMemLocation, cudaMemAdvise, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaMemPrefetchAsync
CUDASHIM_CALL CUDASHIM_OLD(cudaMemPrefetchAsync)(const void *memory, size_t bytes, int device,
                                                 cudaStream_t stream CUDASHIM_OR_ZERO) {
  return cudaMemPrefetchAsync(memory, bytes, cudashim_location(device), 0, stream);
}
#if __cplusplus >= 201103L
void cudaMemPrefetchAsync(const void *, size_t, cudaMemLocationType, unsigned) = delete; /* {type} is no device number */
#endif
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaMemPrefetchAsync)
#undef cudaMemPrefetchAsync
#define cudaMemPrefetchAsync(...) CUDASHIM_BY_COUNT(4, cudaMemPrefetchAsync, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphAddDependencies
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphAddDependencies)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                     const cudaGraphNode_t *to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, NULL, count);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphAddDependencies)
#undef cudaGraphAddDependencies
#define cudaGraphAddDependencies(...) CUDASHIM_BY_COUNT(4, cudaGraphAddDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphRemoveDependencies
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphRemoveDependencies)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                        const cudaGraphNode_t *to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, NULL, count);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphRemoveDependencies)
#undef cudaGraphRemoveDependencies
#define cudaGraphRemoveDependencies(...) CUDASHIM_BY_COUNT(4, cudaGraphRemoveDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphAddNode
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphAddNode)(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                             size_t count, struct cudaGraphNodeParams *parameters) {
  return cudaGraphAddNode(node, graph, after, NULL, count, parameters);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphAddNode)
#undef cudaGraphAddNode
#define cudaGraphAddNode(...) CUDASHIM_BY_COUNT(5, cudaGraphAddNode, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphGetEdges
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphGetEdges)(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                              size_t *count) {
  return cudaGraphGetEdges(graph, from, to, NULL, count);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphGetEdges)
#undef cudaGraphGetEdges
#define cudaGraphGetEdges(...) CUDASHIM_BY_COUNT(4, cudaGraphGetEdges, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphNodeGetDependencies
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphNodeGetDependencies)(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependencies(node, nodes, NULL, count);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphNodeGetDependencies)
#undef cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependencies(...) CUDASHIM_BY_COUNT(3, cudaGraphNodeGetDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaGraphNodeGetDependentNodes
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphNodeGetDependentNodes)(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                           size_t *count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, NULL, count);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphNodeGetDependentNodes)
#undef cudaGraphNodeGetDependentNodes
#define cudaGraphNodeGetDependentNodes(...) CUDASHIM_BY_COUNT(3, cudaGraphNodeGetDependentNodes, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaStreamUpdateCaptureDependencies
CUDASHIM_CALL CUDASHIM_OLD(cudaStreamUpdateCaptureDependencies)(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                                size_t count, unsigned flags CUDASHIM_OR_ZERO) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, NULL, count, flags);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaStreamUpdateCaptureDependencies)
#undef cudaStreamUpdateCaptureDependencies
#define cudaStreamUpdateCaptureDependencies(...) CUDASHIM_BY_COUNT(4, cudaStreamUpdateCaptureDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaStreamGetCaptureInfo
#ifdef __cplusplus
/* A template, so that a null last argument, which means the same in both signatures, is not ambiguous. */
template <class Count>
CUDASHIM_CALL cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *id,
                                       cudaGraph_t *graph, const cudaGraphNode_t **nodes, Count *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, NULL, count);
}
#else
CUDASHIM_CALL CUDASHIM_OLD(cudaStreamGetCaptureInfo)(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                     unsigned long long *id, cudaGraph_t *graph,
                                                     const cudaGraphNode_t **nodes, size_t *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, NULL, count);
}
CUDASHIM_CALL CUDASHIM_OLDER(cudaStreamGetCaptureInfo)(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                       unsigned long long *id) {
  return CUDASHIM_OLD(cudaStreamGetCaptureInfo)(stream, status, id, NULL, NULL, NULL);
}
CUDASHIM_KEEP_NEW(cudaStreamGetCaptureInfo)
#undef cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo(...) CUDASHIM_BY_COUNTS(3, 6, cudaStreamGetCaptureInfo, __VA_ARGS__)
#endif
#endif

#if defined CUDASHIM_RESTORE_cudaMemcpyBatchAsync || defined CUDASHIM_RESTORE_cudaMemcpy3DBatchAsync
/* The runtime no longer says which copy of a batch it refused. The driver's entry point of CUDA 12.8 still does. */
static __inline__ void *cudashim_batch_entry(const char *name) {
  void *entry = NULL;
  cudaGetDriverEntryPointByVersion(name, &entry, 12080, cudaEnableDefault, NULL);
  return entry;
}
#endif

#ifdef CUDASHIM_RESTORE_cudaMemcpyBatchAsync
CUDASHIM_CALL CUDASHIM_OLD(cudaMemcpyBatchAsync)(void **to, void **from, size_t *sizes, size_t count,
                                                 struct cudaMemcpyAttributes *attributes, size_t *starts,
                                                 size_t attribute_count, size_t *refused, cudaStream_t stream) {
  typedef int Entry(void **, void **, size_t *, size_t, void *, size_t *, size_t, size_t *, cudaStream_t);
  Entry *old;
  const cudaError_t status = cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count,
                                                  attributes, starts, attribute_count, stream);
  if (refused) *refused = (size_t)-1;
  if (refused && status == cudaErrorInvalidValue && (old = (Entry *)cudashim_batch_entry("cuMemcpyBatchAsync")))
    old(to, from, sizes, count, attributes, starts, attribute_count, refused, stream);
  return status;
}
#ifdef __cplusplus
template <class To, class From>
CUDASHIM_CALL cudaMemcpyBatchAsync(To **to, From **from, size_t *sizes, size_t count, cudaMemcpyAttributes *attributes,
                                   size_t *starts, size_t attribute_count, size_t *refused, cudaStream_t stream) {
  return cudaMemcpyBatchAsync((void **)to, (void **)from, sizes, count, attributes, starts, attribute_count, refused,
                              stream);
}
template <class To, class From>
CUDASHIM_CALL cudaMemcpyBatchAsync(To **to, From **from, size_t *sizes, size_t count, cudaMemcpyAttributes for_all,
                                   size_t *refused, cudaStream_t stream) {
  size_t start = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &for_all, &start, 1, refused, stream);
}
#else
CUDASHIM_KEEP_NEW(cudaMemcpyBatchAsync)
#undef cudaMemcpyBatchAsync
#define cudaMemcpyBatchAsync(...) CUDASHIM_BY_COUNT(9, cudaMemcpyBatchAsync, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cudaMemcpy3DBatchAsync
CUDASHIM_CALL CUDASHIM_OLD(cudaMemcpy3DBatchAsync)(size_t count, struct cudaMemcpy3DBatchOp *copies, size_t *refused,
                                                   unsigned long long flags, cudaStream_t stream) {
  typedef int Entry(size_t, void *, size_t *, unsigned long long, cudaStream_t);
  Entry *old;
  const cudaError_t status = cudaMemcpy3DBatchAsync(count, copies, flags, stream);
  if (refused) *refused = (size_t)-1;
  if (refused && status == cudaErrorInvalidValue && (old = (Entry *)cudashim_batch_entry("cuMemcpy3DBatchAsync")))
    old(count, copies, refused, flags, stream);
  return status;
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaMemcpy3DBatchAsync)
#undef cudaMemcpy3DBatchAsync
#define cudaMemcpy3DBatchAsync(...) CUDASHIM_BY_COUNT(5, cudaMemcpy3DBatchAsync, __VA_ARGS__)
#endif
#endif

/* The last three changed in CUDA 12. The toolkit keeps their old forms for C++, cudaGraphExecUpdate's only in CUDA
   files. */
#if defined CUDASHIM_RESTORE_cudaGraphInstantiate && defined __cplusplus
#include <cuda_runtime.h>
#endif

#if defined CUDASHIM_RESTORE_cudaGraphInstantiate && !defined __cplusplus
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphInstantiate)(cudaGraphExec_t *executable, cudaGraph_t graph,
                                                 cudaGraphNode_t *culprit, char *log, size_t log_size) {
  /* Like the toolkit's C++ overload, this has no node to blame and no log. */
  if (culprit) *culprit = NULL;
  if (log && log_size) *log = '\0';
  return cudaGraphInstantiate(executable, graph, 0);
}
CUDASHIM_KEEP_NEW(cudaGraphInstantiate)
#undef cudaGraphInstantiate
#define cudaGraphInstantiate(...) CUDASHIM_BY_COUNT(5, cudaGraphInstantiate, __VA_ARGS__)
#endif

#if defined CUDASHIM_RESTORE_cudaGraphExecUpdate && !defined __CUDACC__
CUDASHIM_CALL CUDASHIM_OLD(cudaGraphExecUpdate)(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *culprit,
                                                enum cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, NULL, NULL};
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &outcome);
  if (culprit) *culprit = outcome.errorNode;
  if (result) *result = outcome.result;
  return status;
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cudaGraphExecUpdate)
#undef cudaGraphExecUpdate
#define cudaGraphExecUpdate(...) CUDASHIM_BY_COUNT(4, cudaGraphExecUpdate, __VA_ARGS__)
#endif
#endif

#if defined CUDASHIM_RESTORE_cudaGetDriverEntryPoint && !defined __cplusplus
CUDASHIM_CALL CUDASHIM_OLD(cudaGetDriverEntryPoint)(const char *name, void **entry, unsigned long long flags) {
#if CUDART_VERSION >= 12050
  /* A caller written for CUDA 11 expects the signatures of CUDA 11. */
  return cudaGetDriverEntryPointByVersion(name, entry, 11080, flags, NULL);
#else
  return cudaGetDriverEntryPoint(name, entry, flags, NULL);
#endif
}
CUDASHIM_KEEP_NEW(cudaGetDriverEntryPoint)
#undef cudaGetDriverEntryPoint
#define cudaGetDriverEntryPoint(...) CUDASHIM_BY_COUNT(3, cudaGetDriverEntryPoint, __VA_ARGS__)
#endif

#ifdef __cplusplus
}
#endif
#endif
