# For tests/support/parts.c. It works only on libcore.la, not on the shared object.
small_parts = -Wl,--wrap=fits_a_part

# It looks inside the graph, so it links the library's code and not the shared object.
check_PROGRAMS += tests/graph/suite
tests_graph_suite_SOURCES = \
    tests/graph/suite.c tests/graph/groups.h \
    tests/graph/building.c \
    tests/graph/delivery.c \
    tests/graph/distributions.c \
    tests/graph/generators.c \
    tests/graph/reference.c tests/graph/reference.h \
    tests/graph/refusals.c \
    tests/support/parts.c tests/support/parts.h
tests_graph_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_graph_suite_LDFLAGS = $(AM_LDFLAGS) $(small_parts)
tests_graph_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
