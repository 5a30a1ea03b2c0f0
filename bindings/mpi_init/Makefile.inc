if HAVE_MPI
lib_LTLIBRARIES += libcoppice_mpi_init.la
libcoppice_mpi_init_la_SOURCES = bindings/mpi_init/mpi_init.c
libcoppice_mpi_init_la_LIBADD = $(MPI_LIBS) -ldl
libcoppice_mpi_init_la_LDFLAGS = -avoid-version $(DEPENDENCY_RUN_PATHS)
endif
