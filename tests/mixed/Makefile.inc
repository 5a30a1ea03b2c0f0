check_PROGRAMS += tests/mixed/suite
tests_mixed_suite_SOURCES = \
    tests/mixed/suite.c tests/mixed/groups.h \
    tests/mixed/doubts.c \
    tests/mixed/random.c \
    tests/mixed/serving.c
tests_mixed_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_mixed_suite_LDADD = tests/indefinite/libchecks.la $(cholesky_test_libraries)
