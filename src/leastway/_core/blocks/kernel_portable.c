/* The kernel for any processor, and the choice among the kernels. */

#include "kernel.h"
#include "vectors.h"

#include "settle.h"

#include "keys.h"
#include "parents.h"

const lw_kernel lw_portable_kernel = {
    settle, face_keys, prefetch_block, clear_block, choose_parents};

#if defined(LW_IS_X86_64)

#if defined(_MSC_VER)
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);
#define HAS_AVX2 IsProcessorFeaturePresent(40)   /* PF_AVX2_INSTRUCTIONS_AVAILABLE */
#define HAS_AVX512 IsProcessorFeaturePresent(41) /* PF_AVX512F_INSTRUCTIONS_AVAILABLE */
#else
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#define HAS_AVX512 __builtin_cpu_supports("avx512f")
#endif

int lw_kernel_count(void) { return !HAS_AVX2 ? 1 : !HAS_AVX512 ? 2 : 3; }

const lw_kernel *lw_numbered_kernel(int number) {
    return number == 2 ? &lw_avx512_kernel : number == 1 ? &lw_avx2_kernel : &lw_portable_kernel;
}

#else

int lw_kernel_count(void) { return 1; }

const lw_kernel *lw_numbered_kernel(int number) { (void)number; return &lw_portable_kernel; }

#endif
