/* Marks a function to be compiled for several processors; the loader picks the widest that fits. */
#ifndef CODELETS_VECTORISED_H
#define CODELETS_VECTORISED_H

#include <stdint.h>

/* The loader's choice needs glibc, and comes before the thread sanitiser has started. */
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__SANITIZE_THREAD__)
#define VECTORISED
#elif __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

#endif
