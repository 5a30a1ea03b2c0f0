check_PROGRAMS += tests/dissection/suite
tests_dissection_suite_SOURCES = \
    tests/dissection/suite.c tests/dissection/groups.h \
    tests/dissection/cliffs.c \
    tests/dissection/graphs.c tests/dissection/graphs.h \
    tests/dissection/metis.c \
    tests/dissection/patterns.c tests/dissection/patterns.h \
    tests/dissection/separators.c \
    tests/dissection/work.c
tests_dissection_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_dissection_suite_LDADD = $(runtime_test_libraries)
