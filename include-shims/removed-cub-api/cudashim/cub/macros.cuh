#pragma once

// The first operand wins a tie, and wins when either is a NaN.
#ifndef CUB_MAX
#define CUB_MAX(first, second) ((second) > (first) ? (second) : (first))
#endif
#ifndef CUB_MIN
#define CUB_MIN(first, second) ((second) < (first) ? (second) : (first))
#endif

#ifndef CUB_QUOTIENT_FLOOR
#define CUB_QUOTIENT_FLOOR(value, step) ((value) / (step))
#endif
#ifndef CUB_QUOTIENT_CEILING
#define CUB_QUOTIENT_CEILING(value, step) (((value) + (step) - 1) / (step))
#endif

// CUDA 12 left the last `step` without parentheses, so a step of `a + b` must expand the same way here.
#ifndef CUB_ROUND_UP_NEAREST
#define CUB_ROUND_UP_NEAREST(value, step) (CUB_QUOTIENT_CEILING(value, step) * step)
#endif
#ifndef CUB_ROUND_DOWN_NEAREST
#define CUB_ROUND_DOWN_NEAREST(value, step) (CUB_QUOTIENT_FLOOR(value, step) * step)
#endif

#ifndef CUB_ALIGN
#define CUB_ALIGN(alignment) __attribute__((aligned(alignment)))
#endif
#ifndef CUB_STATIC_ASSERT
#define CUB_STATIC_ASSERT(condition, reason) static_assert(static_cast<bool>(condition), #reason)
#endif
