/* For functions whose loops the compiler vectorises: a portable build gets a second, wider copy. */
#ifndef CODELETS_PATHS_VECTORS_H
#define CODELETS_PATHS_VECTORS_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

#endif
