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

#define LW_AVX2
#include "vectors.h"

#include "settle.h"

#include "keys.h"
#include "parents.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const lw_kernel lw_avx2_kernel = {
    settle, face_keys, prefetch_block, clear_block, choose_parents};

#endif
