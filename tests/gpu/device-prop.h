/* The reads that C and C++ share. */
#include <cuda_runtime_api.h>
#include <string.h>
#include "check.h"

struct Chip { int clockRate; unsigned computeMode : 3; };
#define MEGAHERTZ(p) ((double)(p).clockRate / 1000)
#define FIELD(name) SHOW(properties.name)

static struct cudaDeviceProp filled(void) {
  struct cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  return properties;
}

static void read_fields(void) {
  struct cudaDeviceProp properties = filled(), copies[2], cleared;
  const struct cudaDeviceProp *pointer = copies;
  struct Chip chip = {7, 5}, *own = &chip;
  FIELD(clockRate);
  FIELD(memoryClockRate);
  FIELD(computeMode);
  FIELD(deviceOverlap);
  FIELD(kernelExecTimeoutEnabled);
  FIELD(maxTexture1DLinear);
  FIELD(singleToDoublePrecisionPerfRatio);
  FIELD(cooperativeMultiDeviceLaunch);
  copies[0] = copies[1] = properties;
  memset(&cleared, 0, sizeof cleared);
  chip.clockRate += properties.clockRate + own->computeMode;
  printf("%d %d %d %.1f\n", chip.clockRate, copies[1].clockRate, filled().memoryClockRate, MEGAHERTZ(*pointer));
  SHOW(pointer++->clockRate);
  SHOW(pointer - copies);
  SHOW(cleared.clockRate);
  SHOW(sizeof properties.clockRate);
  SHOW(cudaGetLastError());
}
