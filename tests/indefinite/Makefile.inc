check_PROGRAMS += tests/indefinite/suite
tests_indefinite_suite_SOURCES = \
    tests/indefinite/suite.c tests/indefinite/groups.h \
    tests/indefinite/families.c tests/indefinite/families.h \
    tests/indefinite/random.c \
    tests/indefinite/solved.c tests/indefinite/solved.h \
    tests/indefinite/spectrum.c tests/indefinite/spectrum.h
tests_indefinite_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_indefinite_suite_LDADD = $(cholesky_test_libraries) $(BLAS_LIBS)
