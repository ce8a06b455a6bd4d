/* In CUDA 12 this header declared nothing public, and included the runtime only in CUDA files. */
#if defined __cplusplus && defined __CUDACC__
#include <cuda_runtime_api.h>
#endif
