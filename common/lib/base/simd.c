#include "lib/base/simd.h"

#include "lib/base/string_view.h"

static SimdLevel detect_cpu_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vpopcntdq"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}

SimdLevel get_simd_level(void)
{
    static _Atomic int32_t cached_level = -1;
    if (cached_level < 0) {
        static const char *const levels[] = {
            [SIMD_BASELINE] = "baseline", [SIMD_AVX2] = "avx2", [SIMD_AVX512] = "avx512", nullptr};
        const char *name = getenv("SFNET_SIMD");
        const int32_t requested = name ? find_choice(levels, view_from_string(name)) : -1;
        const int32_t supported = (int32_t)detect_cpu_level();
        cached_level = requested >= 0 ? MIN(requested, supported) : supported;
    }
    return (SimdLevel)cached_level;
}
