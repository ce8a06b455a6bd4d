// nvcc preprocesses with the host compiler and parses with its own front end, so libstdc++ is told
// of built-ins and types that the front end lacks. libstdc++ has a fallback for each one hidden here.
#pragma GCC system_header

#if defined(__NVCC__) && defined(__CUDACC__)
#ifndef _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#endif

// GCC's __has_builtin expands macros, so a renamed built-in counts as absent.
#if !defined(__clang__) && __GNUC__ >= 13
#define __builtin_operator_new __cudashim_builtin_operator_new
#define __builtin_is_virtual_base_of __cudashim_builtin_is_virtual_base_of
#define __builtin_is_implicit_lifetime __cudashim_builtin_is_implicit_lifetime

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#undef __BFLT16_DIG__
#endif

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#undef __FLT32_DIG__
#undef __FLT64_DIG__
#undef __FLT128_DIG__
#define __builtin_nansf128 __cudashim_builtin_nansf128
#define __builtin_nansq __cudashim_builtin_nansq
#define __is_convertible __cudashim_is_convertible
#define __is_nothrow_convertible __cudashim_is_nothrow_convertible
#define __reference_constructs_from_temporary __cudashim_reference_constructs_from_temporary
#define __reference_converts_from_temporary __cudashim_reference_converts_from_temporary
#define __remove_cv __cudashim_remove_cv
#define __remove_cvref __cudashim_remove_cvref
#define __remove_reference __cudashim_remove_reference
#endif
#endif
#endif

#include_next <bits/c++config.h>

// libstdc++ 16 uses C++23's explicit object parameters in earlier standards too, as an extension of GCC.
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__cpp_explicit_this_parameter)
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#endif
