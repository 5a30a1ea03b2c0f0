check_PROGRAMS += tests/unsymmetric/plans
tests_unsymmetric_plans_SOURCES = tests/unsymmetric/plans.c
tests_unsymmetric_plans_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_unsymmetric_plans_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/unsymmetric/suite
tests_unsymmetric_suite_SOURCES = \
    tests/unsymmetric/suite.c tests/unsymmetric/groups.h \
    tests/unsymmetric/bad_arguments.c \
    tests/unsymmetric/eviction.c \
    tests/unsymmetric/fixed_rows.c \
    tests/unsymmetric/methods.c \
    tests/unsymmetric/overlap.c \
    tests/unsymmetric/random.c \
    tests/unsymmetric/real_matrices.c \
    tests/unsymmetric/refactoring.c \
    tests/unsymmetric/samples.c \
    tests/unsymmetric/singular.c
tests_unsymmetric_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_unsymmetric_suite_LDADD = tests/indefinite/libchecks.la $(cholesky_test_libraries)
