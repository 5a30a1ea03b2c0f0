check_PROGRAMS += tests/tables/suite
tests_tables_suite_SOURCES = \
    tests/tables/suite.c \
    tests/tables/contents.c \
    tests/tables/dialects.c \
    tests/tables/drawn.h \
    tests/tables/records.c
tests_tables_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_tables_suite_LDADD = $(cholesky_test_libraries)
