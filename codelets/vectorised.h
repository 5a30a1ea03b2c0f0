/* Marks a function to be compiled for several processors; the loader picks the widest that fits. */
#ifndef CODELETS_VECTORISED_H
#define CODELETS_VECTORISED_H

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

#endif
