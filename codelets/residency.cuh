// How many threads a multiprocessor holds, for launch bounds that ask for a full one.
#ifndef CODELETS_RESIDENCY_CUH
#define CODELETS_RESIDENCY_CUH

#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
#define THREADS_OF_A_MULTIPROCESSOR 2048
#else
#define THREADS_OF_A_MULTIPROCESSOR 1536
#endif

#endif
