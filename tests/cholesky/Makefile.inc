check_LTLIBRARIES += tests/cholesky/libchecks.la
tests_cholesky_libchecks_la_SOURCES = \
    tests/cholesky/factored.c tests/cholesky/factored.h \
    tests/cholesky/outcome.c tests/cholesky/outcome.h \
    tests/cholesky/reference.c tests/cholesky/reference.h \
    tests/cholesky/structures.c tests/cholesky/structures.h \
    tests/support/device.c tests/support/device.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/entries.c tests/support/entries.h \
    tests/support/graphs.c tests/support/graphs.h \
    tests/support/harness.c tests/support/harness.h \
    tests/support/input.c tests/support/input.h \
    tests/support/job.c tests/support/job.h \
    tests/support/phases.c tests/support/phases.h \
    tests/support/spd.c tests/support/spd.h
tests_cholesky_libchecks_la_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cholesky_libchecks_la_LDFLAGS =
cholesky_test_libraries = tests/cholesky/libchecks.la libcoppice.la $(CMOCKA_LIBS) $(CUDA_LIBS) \
    $(MPI_LIBS)

check_PROGRAMS += tests/cholesky/suite
tests_cholesky_suite_SOURCES = \
    tests/cholesky/suite.c tests/cholesky/groups.h \
    tests/cholesky/bad_arguments.c \
    tests/cholesky/bad_matrices.c \
    tests/cholesky/host_memory.c \
    tests/cholesky/ill_conditioned.c \
    tests/cholesky/known_faults.c \
    tests/cholesky/race.c \
    tests/cholesky/random.c \
    tests/cholesky/ranks.c \
    tests/cholesky/real_matrices.c \
    tests/cholesky/refactoring.c \
    tests/cholesky/reproducible.c \
    tests/cholesky/separate_parts.c \
    tests/cholesky/singular.c \
    tests/cholesky/unusual_systems.c \
    tests/cholesky/vectors.c
tests_cholesky_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cholesky_suite_LDADD = $(cholesky_test_libraries)

# A program of its own, because it replaces functions of the BLAS.
check_PROGRAMS += tests/cholesky/blas_threads
tests_cholesky_blas_threads_SOURCES = tests/cholesky/blas_threads.c
tests_cholesky_blas_threads_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cholesky_blas_threads_LDFLAGS = $(AM_LDFLAGS) -export-dynamic
tests_cholesky_blas_threads_LDADD = $(cholesky_test_libraries) -ldl

check_PROGRAMS += tests/cholesky/symbolic
tests_cholesky_symbolic_SOURCES = tests/cholesky/symbolic.c tests/cholesky/dealing.c
tests_cholesky_symbolic_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cholesky_symbolic_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/cholesky/matching
tests_cholesky_matching_SOURCES = tests/cholesky/matching.c tests/faults/countdown.c \
    tests/support/parts.c
tests_cholesky_matching_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cholesky_matching_LDFLAGS = $(tests_faults_suite_LDFLAGS)
tests_cholesky_matching_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)

if HAVE_CUDA
tests_cholesky_suite_SOURCES += \
    tests/cholesky/cpu_against_cuda.c \
    tests/cholesky/device_arrays.c \
    tests/cholesky/eviction.c

# Without -rpath libtool makes no shared object of a library that is not installed.
check_LTLIBRARIES += tests/support/presented_gpus.la
tests_support_presented_gpus_la_SOURCES = tests/support/presented_gpus.c tests/support/slices.c \
    tests/support/slices.h
tests_support_presented_gpus_la_LDFLAGS = -module -avoid-version -rpath $(libdir)
tests_support_presented_gpus_la_LIBADD = -ldl
endif

EXTRA_DIST += tests/cholesky/two_hosts.sh
