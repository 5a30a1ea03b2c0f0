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

libcore_la_SOURCES += \
    algorithms/cholesky/choice.c \
    algorithms/cholesky/foreign_orderings.c \
    algorithms/cholesky/hub_places.c \
    algorithms/cholesky/hubs.c \
    algorithms/cholesky/hubs.h \
    codelets/dissection/buckets.h \
    codelets/dissection/edge_cut.c \
    codelets/dissection/edge_cut.h \
    codelets/dissection/minimum_degree.c \
    codelets/dissection/minimum_degree.h
