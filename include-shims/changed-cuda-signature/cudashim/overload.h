/* Gives a function a second signature. Only calls change: the name alone still means the toolkit's function.
   C++ has overloads. In C, a macro of the function's name chooses between cudashim_old_NAME and cudashim_new_NAME. */
#ifndef CUDASHIM_OVERLOAD_H
#define CUDASHIM_OVERLOAD_H
#pragma GCC system_header

#ifdef __cplusplus
#define CUDASHIM_OLD(name) name
#define CUDASHIM_OLDER(name) name
#else
#define CUDASHIM_OLD(name) cudashim_old_##name
#define CUDASHIM_OLDER(name) cudashim_older_##name
#define CUDASHIM_KEEP_NEW(name) static __typeof__(name) *const cudashim_new_##name __attribute__((__unused__)) = name;

#define CUDASHIM_SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define CUDASHIM_COUNT(...) CUDASHIM_SEVENTEENTH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define CUDASHIM_OLD_IF(is_old, name) __builtin_choose_expr(is_old, cudashim_old_##name, cudashim_new_##name)
#define CUDASHIM_OLDER_IF(is_older, name, otherwise) __builtin_choose_expr(is_older, cudashim_older_##name, otherwise)
#define CUDASHIM_BY_COUNT(old, name, ...) CUDASHIM_OLD_IF(CUDASHIM_COUNT(__VA_ARGS__) == old, name)(__VA_ARGS__)
#define CUDASHIM_BY_COUNTS(older, old, name, ...)                                                                      \
  CUDASHIM_OLDER_IF(CUDASHIM_COUNT(__VA_ARGS__) == older, name,                                                        \
                    CUDASHIM_OLD_IF(CUDASHIM_COUNT(__VA_ARGS__) == old, name))(__VA_ARGS__)
#define CUDASHIM_BY_LAST_TYPE(new_type, name, a, b, c, ...)                                                            \
  CUDASHIM_OLD_IF(!__builtin_types_compatible_p(__typeof__(__VA_ARGS__), new_type), name)(a, b, c, __VA_ARGS__)
#endif

#endif
