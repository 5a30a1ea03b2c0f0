check_PROGRAMS += examples/solve
examples_solve_SOURCES = examples/solve.c
examples_solve_LDADD = libcoppice.la -lm
