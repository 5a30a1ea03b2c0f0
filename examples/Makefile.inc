check_PROGRAMS += examples/solve
examples_solve_SOURCES = examples/solve.c
examples_solve_LDADD = libcoppice.la -lm

check_PROGRAMS += examples/chain
examples_chain_SOURCES = examples/chain.c
examples_chain_LDADD = libcoppice.la $(BLAS_LIBS) -lm

check_PROGRAMS += examples/loadflow
examples_loadflow_SOURCES = examples/loadflow.c
examples_loadflow_LDADD = libcoppice.la -lm

# The tests build these against the installed tree.
EXTRA_DIST += examples/cmake/CMakeLists.txt examples/cmake/springs.cpp examples/heat.c \
    examples/pipeline.c examples/poisson.f90 tests/examples/installed.sh

# Also built here, for a machine that has a GPU and no compiler.
if HAVE_CUDA
if HAVE_MPI
check_PROGRAMS += examples/heat_device
examples_heat_device_SOURCES = examples/heat_device.c
examples_heat_device_LDADD = libcoppice.la $(MPI_LIBS) $(CUDA_LIBS) -lm
endif
endif
