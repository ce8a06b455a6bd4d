/* Runtime functions that CUDA 13 removed. Define CUDASHIM_RESTORE_<function> for each one wanted. */
#ifndef CUDASHIM_REMOVED_RUNTIME_FUNCTIONS_H
#define CUDASHIM_REMOVED_RUNTIME_FUNCTIONS_H
#pragma GCC system_header

#ifdef CUDASHIM_RESTORE_cudaThreadSynchronize
static __inline__ cudaError_t cudaThreadSynchronize(void) {
  return cudaDeviceSynchronize();
}
#endif

#ifdef CUDASHIM_RESTORE_cudaThreadExit
static __inline__ cudaError_t cudaThreadExit(void) {
  return cudaDeviceReset();
}
#endif

#ifdef CUDASHIM_RESTORE_cudaThreadSetLimit
static __inline__ cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
#endif

#ifdef CUDASHIM_RESTORE_cudaThreadGetLimit
static __inline__ cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
#endif

#ifdef CUDASHIM_RESTORE_cudaThreadSetCacheConfig
static __inline__ cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache choice) {
  return cudaDeviceSetCacheConfig(choice);
}
#endif

#ifdef CUDASHIM_RESTORE_cudaThreadGetCacheConfig
static __inline__ cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *choice) {
  return cudaDeviceGetCacheConfig(choice);
}
#endif

#ifdef CUDASHIM_RESTORE_cudaStreamGetCaptureInfo_v2
#ifdef __cplusplus
#define CUDASHIM_OR_NULL = NULL
#else
#define CUDASHIM_OR_NULL
#endif
static __inline__ cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                          unsigned long long *id CUDASHIM_OR_NULL,
                                                          cudaGraph_t *graph CUDASHIM_OR_NULL,
                                                          const cudaGraphNode_t **nodes CUDASHIM_OR_NULL,
                                                          size_t *count CUDASHIM_OR_NULL) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, NULL, count);
}
#endif

#endif
