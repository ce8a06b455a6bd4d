// nvcc preprocesses with the host compiler and parses with its own front end, so libstdc++ is told
// of built-ins and types that the front end lacks. libstdc++ has a fallback for each one hidden here.
#pragma GCC system_header

#if defined(__NVCC__) && defined(__CUDACC__)
#ifndef _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#endif

// GCC's __has_builtin expands macros, so a renamed built-in counts as absent, for CCCL and other libraries too.
#if !defined(__clang__) && __GNUC__ >= 13
#define __builtin_is_implicit_lifetime __cudashim_builtin_is_implicit_lifetime
#define __builtin_is_structural __cudashim_builtin_is_structural
#define __builtin_is_virtual_base_of __cudashim_builtin_is_virtual_base_of
#define __builtin_operator_new __cudashim_builtin_operator_new

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1300
#define __array_rank __cudashim_array_rank
#define __is_pointer __cudashim_is_pointer
#define __is_unbounded_array __cudashim_is_unbounded_array
#define __is_volatile __cudashim_is_volatile
#endif

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#undef __BFLT16_DIG__
#define __builtin_addc __cudashim_builtin_addc
#define __builtin_addcl __cudashim_builtin_addcl
#define __builtin_addcll __cudashim_builtin_addcll
#define __builtin_clzg __cudashim_builtin_clzg
#define __builtin_ctzg __cudashim_builtin_ctzg
#define __builtin_popcountg __cudashim_builtin_popcountg
#define __builtin_subc __cudashim_builtin_subc
#define __builtin_subcl __cudashim_builtin_subcl
#define __builtin_subcll __cudashim_builtin_subcll
#define __is_array __cudashim_is_array
#define __is_bounded_array __cudashim_is_bounded_array
#define __is_const __cudashim_is_const
#define __is_member_function_pointer __cudashim_is_member_function_pointer
#define __is_member_object_pointer __cudashim_is_member_object_pointer
#define __is_member_pointer __cudashim_is_member_pointer
#define __is_object __cudashim_is_object
#define __is_reference __cudashim_is_reference
#define __is_scoped_enum __cudashim_is_scoped_enum
#define __type_pack_element __cudashim_type_pack_element
#endif

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#undef __FLT32_DIG__
#undef __FLT64_DIG__
#undef __FLT128_DIG__
#define __add_lvalue_reference __cudashim_add_lvalue_reference
#define __add_pointer __cudashim_add_pointer
#define __add_rvalue_reference __cudashim_add_rvalue_reference
#define __builtin_nansf128 __cudashim_builtin_nansf128
#define __builtin_nansq __cudashim_builtin_nansq
#define __decay __cudashim_decay
#define __is_convertible __cudashim_is_convertible
#define __is_nothrow_convertible __cudashim_is_nothrow_convertible
#define __reference_constructs_from_temporary __cudashim_reference_constructs_from_temporary
#define __reference_converts_from_temporary __cudashim_reference_converts_from_temporary
#define __remove_all_extents __cudashim_remove_all_extents
#define __remove_cv __cudashim_remove_cv
#define __remove_cvref __cudashim_remove_cvref
#define __remove_extent __cudashim_remove_extent
#define __remove_pointer __cudashim_remove_pointer
#define __remove_reference __cudashim_remove_reference
#endif
#endif
#endif

#include_next <bits/c++config.h>

// libstdc++ 16 uses C++23's explicit object parameters in earlier standards too, as an extension of GCC.
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__cpp_explicit_this_parameter)
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#endif

// bits/floatn.h turns these functions off.
#if defined(__NVCC__) && defined(__CUDACC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204 && __GNUC__ >= 13
#undef _GLIBCXX_HAVE_FLOAT128_MATH
#endif
