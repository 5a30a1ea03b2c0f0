noinst_PROGRAMS += bench/spmv/spmv

bench_spmv_spmv_SOURCES = \
    bench/host.c bench/host.h \
    bench/spmv/main.c \
    bench/spmv/matrices.c bench/spmv/matrices.h \
    bench/spmv/problem.c \
    bench/spmv/trial.h \
    bench/spmv/with_coppice.c \
    tests/support/device.c tests/support/device.h \
    tests/support/draw.c tests/support/draw.h \
    tests/support/job.c tests/support/job.h

# Threads make the matrices and run the triad. The library itself uses no OpenMP.
bench_spmv_spmv_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_spmv_spmv_LDADD = libcoppice.la $(CUSPARSE_LIBS) $(CUDA_LIBS) $(MPI_LIBS) -ldl

if HAVE_CUSPARSE
bench_spmv_spmv_SOURCES += bench/spmv/with_cusparse.c
endif
