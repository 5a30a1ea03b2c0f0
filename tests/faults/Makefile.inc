# It links the library's code and not the shared object, so that the linker can divert its calls.
check_PROGRAMS += tests/faults/suite
tests_faults_suite_SOURCES = \
    tests/faults/suite.c \
    tests/faults/countdown.c tests/faults/countdown.h \
    tests/faults/files.c \
    tests/faults/graphs.c \
    tests/faults/indefinite.c \
    tests/faults/others.c \
    tests/faults/runtime.c \
    tests/faults/solvers.c \
    tests/loadflow/networks.c \
    tests/support/parts.c
tests_faults_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_faults_suite_LDFLAGS = $(AM_LDFLAGS) $(small_parts) \
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free \
    -Wl,--wrap=mmap,--wrap=starpu_malloc_on_node_flags
tests_faults_suite_LDADD = tests/indefinite/libchecks.la tests/cholesky/libchecks.la libcore.la \
    $(CMOCKA_LIBS)

check_PROGRAMS += tests/faults/full_gpu
tests_faults_full_gpu_SOURCES = tests/faults/full_gpu.c
tests_faults_full_gpu_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_faults_full_gpu_LDADD = $(cholesky_test_libraries)

EXTRA_DIST += tests/faults/limits.py
