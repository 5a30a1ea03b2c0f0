/* The fill of a matrix with a strong diagonal dies away, and in float it soon becomes subnormal. An
 * x86 core takes a hundred times as long for such numbers, and beside the diagonal they are zeros.
 */
#ifndef CODELETS_FACTOR_SUBNORMALS_H
#define CODELETS_FACTOR_SUBNORMALS_H

#if defined(COMPUTES_IN_FLOAT) && defined(__x86_64__)
#include <pmmintrin.h>

static inline unsigned start_flushing(void)
{
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return before;
}

static inline void stop_flushing(const unsigned *before)
{
    _mm_setcsr(*before);
}

/* To the end of the scope. */
#define FLUSH_SUBNORMAL_FLOATS                                                                     \
    __attribute__((cleanup(stop_flushing), unused)) unsigned mode_before = start_flushing()
#else
#define FLUSH_SUBNORMAL_FLOATS (void)0
#endif

#endif
