check_PROGRAMS += tests/forest/suite
tests_forest_suite_SOURCES = \
    tests/forest/suite.c \
    tests/forest/answers.c tests/forest/answers.h \
    tests/forest/interface.c
tests_forest_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_forest_suite_LDADD = $(cholesky_test_libraries)
