// Every Thrust header reads this one, so the names are back whichever header used to bring them.
#pragma GCC system_header
#include_next <thrust/detail/config/namespace.h>
#include <cudashim/thrust/functional.h>
#include <cudashim/thrust/type_traits.h>
