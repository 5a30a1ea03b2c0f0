runtime_test_libraries = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/runtime/suite
tests_runtime_suite_SOURCES = \
    tests/runtime/suite.c tests/runtime/groups.h \
    tests/runtime/environment.c tests/runtime/environment.h \
    tests/runtime/folder.c tests/runtime/folder.h \
    tests/runtime/host.c tests/runtime/host.h \
    tests/runtime/steps.c tests/runtime/steps.h \
    tests/runtime/calling_thread.c \
    tests/runtime/collectives.c \
    tests/runtime/contexts.c \
    tests/runtime/control_groups.c \
    tests/runtime/extents.c \
    tests/runtime/failures.c \
    tests/runtime/first_run.c \
    tests/runtime/fork.c \
    tests/runtime/gpu_division.c \
    tests/runtime/guest.c \
    tests/runtime/joining.c \
    tests/runtime/leads.c \
    tests/runtime/loops.c \
    tests/runtime/neighbours.c \
    tests/runtime/policies.c \
    tests/runtime/settings.c \
    tests/runtime/shares.c \
    tests/runtime/tasks.c \
    tests/runtime/trace.c \
    tests/runtime/transfers.c
tests_runtime_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_runtime_suite_LDADD = $(runtime_test_libraries)

if HAVE_MPI
tests_runtime_suite_SOURCES += tests/runtime/joining_mpi.c tests/runtime/thread_levels.c

# A program of its own, because it goes on after MPI has ended.
check_PROGRAMS += tests/runtime/outliving_mpi
tests_runtime_outliving_mpi_SOURCES = tests/runtime/outliving_mpi.c
tests_runtime_outliving_mpi_LDADD = $(runtime_test_libraries)

check_LTLIBRARIES += tests/support/alternate_hosts.la
tests_support_alternate_hosts_la_SOURCES = tests/support/alternate_hosts.c
tests_support_alternate_hosts_la_LDFLAGS = -module -avoid-version -rpath $(libdir)
tests_support_alternate_hosts_la_LIBADD = $(MPI_LIBS)
endif

if HAVE_CUDA
tests_runtime_suite_SOURCES += tests/runtime/gpu.c tests/runtime/rates.c
endif

EXTRA_DIST += tests/runtime/launch.sh
