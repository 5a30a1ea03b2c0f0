check_PROGRAMS += examples/solve
examples_solve_SOURCES = examples/solve.c
examples_solve_LDADD = libcoppice.la -lm

check_PROGRAMS += examples/chain
examples_chain_SOURCES = examples/chain.c
examples_chain_LDADD = libcoppice.la $(BLAS_LIBS) -lm

check_PROGRAMS += examples/loadflow
examples_loadflow_SOURCES = examples/loadflow.c
examples_loadflow_LDADD = libcoppice.la -lm
