check_PROGRAMS += tests/complex/suite
tests_complex_suite_SOURCES = \
    tests/complex/suite.c tests/complex/groups.h \
    tests/complex/arrays.c \
    tests/complex/bad_arguments.c \
    tests/complex/eviction.c \
    tests/complex/methods.c \
    tests/complex/random.c \
    tests/complex/samples.c \
    tests/unsymmetric/real_matrices.c
tests_complex_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_complex_suite_LDADD = tests/indefinite/libchecks.la $(cholesky_test_libraries)
