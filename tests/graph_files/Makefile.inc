check_PROGRAMS += tests/graph_files/suite
tests_graph_files_suite_SOURCES = \
    tests/graph_files/suite.c \
    tests/graph_files/dialects.c \
    tests/graph_files/random.c \
    tests/graph_files/reading.c tests/graph_files/reading.h \
    tests/graph_files/writing.c
tests_graph_files_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_graph_files_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
