/* The kernel for any processor, and the test for one that can run the wide kernel. */

#include "kernel.h"
#include "vectors.h"

#include "parents.h"
#include "settle.h"

const lw_kernel *lw_narrow_kernel(void) {
    static const lw_kernel kernel = {settle, prefetch_block, choose_parents};
    return &kernel;
}

#if !defined(LW_IS_X86_64)

int lw_has_wide_vectors(void) { return 0; }

#elif defined(_MSC_VER)

__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);

int lw_has_wide_vectors(void) {
    return IsProcessorFeaturePresent(40); /* PF_AVX2_INSTRUCTIONS_AVAILABLE */
}

#else

int lw_has_wide_vectors(void) { return __builtin_cpu_supports("avx2") != 0; }

#endif
