/* Entry points that cuda.h no longer declares and libcuda still has. Define CUDASHIM_RESTORE_<function> for each. */
#ifndef CUDASHIM_REMOVED_DRIVER_FUNCTIONS_H
#define CUDASHIM_REMOVED_DRIVER_FUNCTIONS_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

#ifdef CUDASHIM_RESTORE_cuCtxCreate_v2
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);
#endif

#ifdef CUDASHIM_RESTORE_cuCtxCreate_v3
CUresult cuCtxCreate_v3(CUcontext *, CUexecAffinityParam *, int, unsigned, CUdevice);
#endif

#ifdef CUDASHIM_RESTORE_cuGraphInstantiate_v2
CUresult cuGraphInstantiate_v2(CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t);
#endif

#ifdef CUDASHIM_RESTORE_cuStreamGetCaptureInfo_v2
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cuStreamGetCaptureInfo_v2 cuStreamGetCaptureInfo_v2_ptsz
#endif
CUresult cuStreamGetCaptureInfo_v2(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **,
                                   size_t *);
#endif

#ifdef __cplusplus
}
#endif
#endif
