check_LTLIBRARIES += tests/indefinite/libchecks.la
tests_indefinite_libchecks_la_SOURCES = \
    tests/indefinite/comparison.c tests/indefinite/comparison.h \
    tests/indefinite/draft.c tests/indefinite/draft.h \
    tests/indefinite/families.c tests/indefinite/families.h \
    tests/indefinite/listed.c tests/indefinite/listed.h \
    tests/indefinite/models.c tests/indefinite/models.h \
    tests/indefinite/one_graph.c tests/indefinite/one_graph.h \
    tests/indefinite/scaling.c tests/indefinite/scaling.h \
    tests/indefinite/solved.c tests/indefinite/solved.h \
    tests/indefinite/spectrum.c tests/indefinite/spectrum.h \
    tests/indefinite/trial.c tests/indefinite/trial.h \
    tests/indefinite/trial_draw.c \
    tests/support/gate.c tests/support/gate.h \
    tests/unsymmetric/families.c tests/unsymmetric/families.h \
    tests/unsymmetric/models.c tests/unsymmetric/models.h
tests_indefinite_libchecks_la_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_indefinite_libchecks_la_LDFLAGS =
tests_indefinite_libchecks_la_LIBADD = $(BLAS_LIBS)

check_PROGRAMS += tests/indefinite/suite
tests_indefinite_suite_SOURCES = \
    tests/indefinite/suite.c tests/indefinite/groups.h \
    tests/indefinite/bad_arguments.c \
    tests/indefinite/eviction.c \
    tests/indefinite/loose_ties.c \
    tests/indefinite/methods.c \
    tests/indefinite/overlap.c \
    tests/indefinite/random.c \
    tests/indefinite/real_matrices.c \
    tests/indefinite/refactoring.c \
    tests/indefinite/samples.c \
    tests/indefinite/singular.c \
    tests/indefinite/wide_scales.c
tests_indefinite_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_indefinite_suite_LDADD = tests/indefinite/libchecks.la $(cholesky_test_libraries)
