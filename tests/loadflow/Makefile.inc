check_PROGRAMS += tests/loadflow/suite
tests_loadflow_suite_SOURCES = \
    tests/loadflow/suite.c \
    tests/loadflow/networks.c tests/loadflow/networks.h \
    tests/loadflow/newton.c tests/loadflow/newton.h \
    tests/loadflow/cases.c \
    tests/loadflow/generators.c \
    tests/loadflow/interface.c \
    tests/loadflow/random.c \
    tests/loadflow/scenario_files.c
tests_loadflow_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_loadflow_suite_LDADD = $(cholesky_test_libraries)
