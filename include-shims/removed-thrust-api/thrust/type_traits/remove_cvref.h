#include <thrust/detail/config.h>
#include <cudashim/thrust/type_traits.h>
