/* Run-time dispatch: a kernel is written once and compiled for each vector instruction set. */
#pragma once

#include "lib/base/common.h"

typedef enum : uint8_t { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

/* Returns the highest level that the CPU supports, or a lower one if SFNET_SIMD requests it. */
SimdLevel get_simd_level(void);

/* Defines `static void name(Context *)`, which runs the ALWAYS_INLINE function name##_kernel. */
// NOLINTBEGIN(bugprone-macro-parentheses): Context is a type
#define SIMD_DISPATCH(name, Context) SIMD_VERSIONS(name, Context, SIMD_CALL)
#define SIMD_CALL(kernel, level) kernel(context)

/* Like SIMD_DISPATCH, but also passes the SimdLevel to the kernel, as a constant. */
#define SIMD_DISPATCH_WITH_LEVEL(name, Context) SIMD_VERSIONS(name, Context, SIMD_CALL_WITH_LEVEL)
#define SIMD_CALL_WITH_LEVEL(kernel, level) kernel(context, level)

#ifdef __x86_64__
#define SIMD_AVX512_TARGET "avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq,bmi,bmi2,popcnt"
#define SIMD_VERSIONS(name, Context, CALL)                                                    \
    __attribute__((target("avx2,bmi,bmi2,popcnt"))) static void name##_avx2(Context *context) \
    {                                                                                         \
        CALL(name##_kernel, SIMD_AVX2);                                                       \
    }                                                                                         \
    __attribute__((target(SIMD_AVX512_TARGET))) static void name##_avx512(Context *context)   \
    {                                                                                         \
        CALL(name##_kernel, SIMD_AVX512);                                                     \
    }                                                                                         \
    static void name(Context *context)                                                        \
    {                                                                                         \
        const SimdLevel level = get_simd_level();                                             \
        if (level == SIMD_AVX512)                                                             \
            name##_avx512(context);                                                           \
        else if (level == SIMD_AVX2)                                                          \
            name##_avx2(context);                                                             \
        else                                                                                  \
            CALL(name##_kernel, SIMD_BASELINE);                                               \
    }
#else
#define SIMD_VERSIONS(name, Context, CALL)  \
    static void name(Context *context)      \
    {                                       \
        CALL(name##_kernel, SIMD_BASELINE); \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)
