// <cub/cub.cuh> and the device-wide algorithms read this header, and used to bring the iterators with it.
#pragma GCC system_header
#include_next <cub/iterator/cache_modified_input_iterator.cuh>
#include <cudashim/cub/iterators.cuh>
