#include <cudashim/cub/iterators.cuh>
