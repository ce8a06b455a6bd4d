// Every CUB header reads this one, so the names are back whichever header used to bring them.
#pragma GCC system_header
#include_next <cub/util_namespace.cuh>
#include <cudashim/cub/macros.cuh>
#include <cudashim/cub/operators.cuh>
#include <cudashim/cub/ptx.cuh>
#include <cudashim/cub/utilities.cuh>
