/* For functions whose loops the compiler vectorises: a portable build gets wider copies too. */
#ifndef CODELETS_PATHS_VECTORS_H
#define CODELETS_PATHS_VECTORS_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

#endif
