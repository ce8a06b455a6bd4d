/* The driver signatures of CUDA 11 and 12. Define CUDASHIM_RESTORE_<function> for each one wanted.
   libcuda keeps every entry point it ever had, so each declaration is bound to the one that old toolkits called. */
#ifndef CUDASHIM_OLD_DRIVER_SIGNATURES_H
#define CUDASHIM_OLD_DRIVER_SIGNATURES_H
#pragma GCC system_header
#include "overload.h"

#define CUDASHIM_ENTRY(symbol) __asm__(symbol)
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUDASHIM_STREAM_ENTRY(symbol) __asm__(symbol "_ptsz")
#else
#define CUDASHIM_STREAM_ENTRY(symbol) __asm__(symbol)
#endif

#ifdef __cplusplus
extern "C++" {
#endif

#ifdef CUDASHIM_RESTORE_cuCtxCreate
CUresult CUDASHIM_OLD(cuCtxCreate)(CUcontext *, unsigned, CUdevice) CUDASHIM_ENTRY("cuCtxCreate_v2");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuCtxCreate)
#undef cuCtxCreate
#define cuCtxCreate(...) CUDASHIM_BY_COUNT(3, cuCtxCreate, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuMemAdvise
CUresult CUDASHIM_OLD(cuMemAdvise)(CUdeviceptr, size_t, CUmem_advise, CUdevice) CUDASHIM_ENTRY("cuMemAdvise");
#if __cplusplus >= 201103L
void cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUmemLocationType) = delete; /* {type} is no device number */
#endif
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuMemAdvise)
#undef cuMemAdvise
#define cuMemAdvise(...) CUDASHIM_BY_LAST_TYPE(CUmemLocation, cuMemAdvise, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuMemPrefetchAsync
CUresult CUDASHIM_OLD(cuMemPrefetchAsync)(CUdeviceptr, size_t, CUdevice, CUstream)
    CUDASHIM_STREAM_ENTRY("cuMemPrefetchAsync");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuMemPrefetchAsync)
#undef cuMemPrefetchAsync
#define cuMemPrefetchAsync(...) CUDASHIM_BY_COUNT(4, cuMemPrefetchAsync, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuMemcpyBatchAsync
CUresult CUDASHIM_OLD(cuMemcpyBatchAsync)(CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *, size_t
    *, size_t, size_t *, CUstream) CUDASHIM_STREAM_ENTRY("cuMemcpyBatchAsync");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuMemcpyBatchAsync)
#undef cuMemcpyBatchAsync
#define cuMemcpyBatchAsync(...) CUDASHIM_BY_COUNT(9, cuMemcpyBatchAsync, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuMemcpy3DBatchAsync
CUresult CUDASHIM_OLD(cuMemcpy3DBatchAsync)(size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *, unsigned long long, CUstream)
    CUDASHIM_STREAM_ENTRY("cuMemcpy3DBatchAsync");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuMemcpy3DBatchAsync)
#undef cuMemcpy3DBatchAsync
#define cuMemcpy3DBatchAsync(...) CUDASHIM_BY_COUNT(5, cuMemcpy3DBatchAsync, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphAddDependencies
CUresult CUDASHIM_OLD(cuGraphAddDependencies)(CUgraph, const CUgraphNode *, const CUgraphNode *, size_t)
    CUDASHIM_ENTRY("cuGraphAddDependencies");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphAddDependencies)
#undef cuGraphAddDependencies
#define cuGraphAddDependencies(...) CUDASHIM_BY_COUNT(4, cuGraphAddDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphRemoveDependencies
CUresult CUDASHIM_OLD(cuGraphRemoveDependencies)(CUgraph, const CUgraphNode *, const CUgraphNode *, size_t)
    CUDASHIM_ENTRY("cuGraphRemoveDependencies");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphRemoveDependencies)
#undef cuGraphRemoveDependencies
#define cuGraphRemoveDependencies(...) CUDASHIM_BY_COUNT(4, cuGraphRemoveDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphAddNode
CUresult CUDASHIM_OLD(cuGraphAddNode)(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUgraphNodeParams *)
    CUDASHIM_ENTRY("cuGraphAddNode");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphAddNode)
#undef cuGraphAddNode
#define cuGraphAddNode(...) CUDASHIM_BY_COUNT(5, cuGraphAddNode, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphGetEdges
CUresult CUDASHIM_OLD(cuGraphGetEdges)(CUgraph, CUgraphNode *, CUgraphNode *, size_t *)
    CUDASHIM_ENTRY("cuGraphGetEdges");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphGetEdges)
#undef cuGraphGetEdges
#define cuGraphGetEdges(...) CUDASHIM_BY_COUNT(4, cuGraphGetEdges, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphNodeGetDependencies
CUresult CUDASHIM_OLD(cuGraphNodeGetDependencies)(CUgraphNode, CUgraphNode *, size_t *)
    CUDASHIM_ENTRY("cuGraphNodeGetDependencies");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphNodeGetDependencies)
#undef cuGraphNodeGetDependencies
#define cuGraphNodeGetDependencies(...) CUDASHIM_BY_COUNT(3, cuGraphNodeGetDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphNodeGetDependentNodes
CUresult CUDASHIM_OLD(cuGraphNodeGetDependentNodes)(CUgraphNode, CUgraphNode *, size_t *)
    CUDASHIM_ENTRY("cuGraphNodeGetDependentNodes");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphNodeGetDependentNodes)
#undef cuGraphNodeGetDependentNodes
#define cuGraphNodeGetDependentNodes(...) CUDASHIM_BY_COUNT(3, cuGraphNodeGetDependentNodes, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphInstantiate
CUresult CUDASHIM_OLD(cuGraphInstantiate)(CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t)
    CUDASHIM_ENTRY("cuGraphInstantiate_v2");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphInstantiate)
#undef cuGraphInstantiate
#define cuGraphInstantiate(...) CUDASHIM_BY_COUNT(5, cuGraphInstantiate, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGraphExecUpdate
CUresult CUDASHIM_OLD(cuGraphExecUpdate)(CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *)
    CUDASHIM_ENTRY("cuGraphExecUpdate");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGraphExecUpdate)
#undef cuGraphExecUpdate
#define cuGraphExecUpdate(...) CUDASHIM_BY_COUNT(4, cuGraphExecUpdate, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuStreamUpdateCaptureDependencies
CUresult CUDASHIM_OLD(cuStreamUpdateCaptureDependencies)(CUstream, CUgraphNode *, size_t, unsigned)
    CUDASHIM_STREAM_ENTRY("cuStreamUpdateCaptureDependencies");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuStreamUpdateCaptureDependencies)
#undef cuStreamUpdateCaptureDependencies
#define cuStreamUpdateCaptureDependencies(...) CUDASHIM_BY_COUNT(4, cuStreamUpdateCaptureDependencies, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuStreamGetCaptureInfo
CUresult CUDASHIM_OLDER(cuStreamGetCaptureInfo)(CUstream, CUstreamCaptureStatus *, cuuint64_t *)
    CUDASHIM_STREAM_ENTRY("cuStreamGetCaptureInfo");
CUresult CUDASHIM_OLD(cuStreamGetCaptureInfo)(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const
    CUgraphNode **, size_t *) CUDASHIM_STREAM_ENTRY("cuStreamGetCaptureInfo_v2");
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuStreamGetCaptureInfo)
#undef cuStreamGetCaptureInfo
#define cuStreamGetCaptureInfo(...) CUDASHIM_BY_COUNTS(3, 6, cuStreamGetCaptureInfo, __VA_ARGS__)
#endif
#endif

#ifdef CUDASHIM_RESTORE_cuGetProcAddress
CUresult cudashim_find_entry(const char *, void **, int, cuuint64_t) CUDASHIM_ENTRY("cuGetProcAddress");
static __inline__ CUresult CUDASHIM_OLD(cuGetProcAddress)(const char *name, void **entry, int version, cuuint64_t flags) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  if (!(flags & CU_GET_PROC_ADDRESS_LEGACY_STREAM)) flags |= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
#endif
  return cudashim_find_entry(name, entry, version, flags);
}
#ifndef __cplusplus
CUDASHIM_KEEP_NEW(cuGetProcAddress)
#undef cuGetProcAddress
#define cuGetProcAddress(...) CUDASHIM_BY_COUNT(4, cuGetProcAddress, __VA_ARGS__)
#endif
#endif

#ifdef __cplusplus
}
#endif
#endif
