check_PROGRAMS += tests/forest/suite
tests_forest_suite_SOURCES = \
    tests/forest/suite.c \
    tests/forest/answers.c tests/forest/answers.h \
    tests/forest/interface.c \
    tests/support/parts.c
tests_forest_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_forest_suite_LDFLAGS = $(AM_LDFLAGS) $(small_parts) -Wl,--wrap=edge_block_limit
tests_forest_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
