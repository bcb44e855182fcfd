/* The kernel for x86-64 processors with AVX2. */

#include "kernel.h"

#if defined(LW_IS_X86_64)

#include <immintrin.h>
#include <math.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,popcnt")
#endif

#define LW_WIDE
#include "vectors.h"

#include "parents.h"
#include "settle.h"

const lw_kernel *lw_wide_kernel(void) {
    static const lw_kernel kernel = {settle, prefetch_block, choose_parents};
    return &kernel;
}

#if defined(__clang__)
#pragma clang attribute pop
#endif

#else

const lw_kernel *lw_wide_kernel(void) { return lw_narrow_kernel(); }

#endif
