noinst_PROGRAMS += bench/cholesky
EXTRA_DIST += bench/applications.py bench/chart.py bench/constraints.py bench/growth.py \
    bench/meshes.py bench/predict.py tests/bench/scripts.py

bench_cholesky_SOURCES = \
    bench/cholesky.c \
    bench/host.c bench/host.h \
    bench/problem.c bench/problem.h \
    bench/report.c bench/report.h \
    bench/settings.c bench/settings.h \
    bench/solver.h bench/solver_coppice.c bench/solver_pardiso.c \
    bench/trace.c bench/trace.h \
    bench/trial.c \
    tests/support/device.c tests/support/device.h \
    tests/support/job.c tests/support/job.h
bench_cholesky_CPPFLAGS = $(AM_CPPFLAGS) $(CUDSS_CFLAGS) $(CHOLMOD_CFLAGS) $(MUMPS_CFLAGS)

# The BLAS precedes the other solvers, so that all call the same one. MPI precedes MUMPS, whose
# sequential build has stubs of the same names.
bench_cholesky_LDADD = libcoppice.la $(BLAS_LIBS) $(CHOLMOD_LIBS) $(CUDSS_LIBS) $(CUDA_LIBS) \
    $(MPI_LIBS) $(MUMPS_LIBS) $(JANSSON_LIBS) -ldl

if HAVE_CUDSS
bench_cholesky_SOURCES += bench/solver_cudss.c
endif
if HAVE_CHOLMOD
bench_cholesky_SOURCES += bench/solver_cholmod.c
endif
if HAVE_MUMPS
bench_cholesky_SOURCES += bench/solver_mumps.c
endif

noinst_PROGRAMS += bench/small
bench_small_SOURCES = bench/small.c bench/host.c bench/host.h
bench_small_CPPFLAGS = $(AM_CPPFLAGS)
bench_small_LDADD = libcoppice.la -ldl

noinst_PROGRAMS += bench/graphs
bench_graphs_SOURCES = \
    bench/graph/contest.h \
    bench/graph/components.c bench/graph/forest.c bench/graph/toposort.c \
    bench/graph/main.c \
    bench/graph/subject.c bench/graph/subject.h \
    bench/host.c bench/host.h \
    tests/support/device.c tests/support/device.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/job.c tests/support/job.h
bench_graphs_CPPFLAGS = $(AM_CPPFLAGS)
bench_graphs_LDADD = libcoppice.la $(CUDA_LIBS) $(MPI_LIBS) -ldl

noinst_PROGRAMS += bench/chain
bench_chain_SOURCES = \
    bench/chain.c \
    bench/host.c bench/host.h \
    tests/support/job.c tests/support/job.h
bench_chain_CPPFLAGS = $(AM_CPPFLAGS)
bench_chain_LDADD = libcoppice.la $(MPI_LIBS) -ldl

noinst_PROGRAMS += bench/loadflow
EXTRA_DIST += bench/power_grid_model_peer.py
bench_loadflow_SOURCES = \
    bench/loadflow.c \
    bench/host.c bench/host.h \
    tests/support/device.c tests/support/device.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/job.c tests/support/job.h
bench_loadflow_CPPFLAGS = $(AM_CPPFLAGS)
bench_loadflow_LDADD = libcoppice.la $(CUDA_LIBS) $(MPI_LIBS) -ldl

noinst_PROGRAMS += bench/tasks
bench_tasks_SOURCES = bench/tasks.c bench/host.c bench/host.h
bench_tasks_CPPFLAGS = $(AM_CPPFLAGS)
bench_tasks_LDADD = libcoppice.la $(STARPU_LIBS) -ldl

noinst_PROGRAMS += bench/reading
bench_reading_SOURCES = \
    bench/reading.c \
    bench/host.c bench/host.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/job.c tests/support/job.h
bench_reading_CPPFLAGS = $(AM_CPPFLAGS)
bench_reading_LDADD = libcoppice.la $(MPI_LIBS) -ldl

noinst_PROGRAMS += bench/paths
bench_paths_SOURCES = \
    bench/graph/paths.c \
    bench/graph/subject.c bench/graph/subject.h \
    bench/host.c bench/host.h \
    tests/support/device.c tests/support/device.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/job.c tests/support/job.h
bench_paths_CPPFLAGS = $(AM_CPPFLAGS)
bench_paths_LDADD = libcoppice.la $(CUDA_LIBS) $(MPI_LIBS) -ldl
