/* NVTX 3 has the same functions, and needs no library. */
#include <nvtx3/nvToolsExtOpenCL.h>
