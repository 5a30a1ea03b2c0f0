check_PROGRAMS += tests/cg/suite
tests_cg_suite_SOURCES = tests/cg/suite.c
tests_cg_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cg_suite_LDADD = $(cholesky_test_libraries)
