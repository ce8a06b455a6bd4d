#include <cub/iterator/tex_obj_input_iterator.cuh>
#include <cudashim/cub/iterators.cuh>
