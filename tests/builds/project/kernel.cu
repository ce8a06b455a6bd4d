#include "sample.h"
__global__ void reset(float* p) { *p = -FLT_MAX; }
float lowest() { return -FLT_MAX; }
