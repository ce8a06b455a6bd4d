// CUDA defines __noinline__ as a macro, and libstdc++ uses it here as an attribute's name.
#pragma GCC system_header

#pragma push_macro("__noinline__")
#undef __noinline__
#include_next <bits/basic_string.h>
#pragma pop_macro("__noinline__")
