check_PROGRAMS += tests/tasks/suite
tests_tasks_suite_SOURCES = \
    tests/tasks/suite.c tests/tasks/groups.h \
    tests/tasks/mix.c tests/tasks/mix.h \
    tests/tasks/system.c tests/tasks/system.h \
    tests/tasks/errors.c \
    tests/tasks/handles.c \
    tests/tasks/lockstep.c \
    tests/tasks/overlap.c \
    tests/tasks/parts.c \
    tests/tasks/pictures.c \
    tests/tasks/programs.c \
    tests/support/gate.c \
    tests/runtime/host.c tests/runtime/host.h
tests_tasks_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_tasks_suite_LDADD = $(cholesky_test_libraries) $(STARPU_LIBS) $(JANSSON_LIBS)

if HAVE_CUDA
check_LTLIBRARIES += tests/tasks/libkernels.la
tests_tasks_libkernels_la_SOURCES = tests/tasks/mix.cu
tests_tasks_libkernels_la_LDFLAGS =
tests_tasks_suite_LDADD += tests/tasks/libkernels.la $(CUDA_LIBS)
endif

EXTRA_DIST += tests/tasks/examples.py examples/diffusion examples/pagerank
