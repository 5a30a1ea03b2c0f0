bin_PROGRAMS += coppice
coppice_SOURCES = \
    drivers/chain.c \
    drivers/command.c drivers/command.h \
    drivers/files.c drivers/files.h \
    drivers/generate.c \
    drivers/graph/generate.c drivers/graph/generate.h \
    drivers/graph/input.c drivers/graph/input.h \
    drivers/graph/mst.c \
    drivers/graph/paths.c \
    drivers/graph/results.c drivers/graph/results.h \
    drivers/graph/scc.c \
    drivers/graph/toposort.c \
    drivers/info.c \
    drivers/loadflow.c \
    drivers/loadflow/generators.c \
    drivers/loadflow/network.c \
    drivers/loadflow/profile.c \
    drivers/loadflow/scenarios.c \
    drivers/loadflow/spacing.c drivers/loadflow/spacing.h \
    drivers/loadflow/study.h \
    drivers/loadflow/summary.c \
    drivers/loadflow/tables.c \
    drivers/main.c \
    drivers/operands.c drivers/operands.h \
    drivers/options.c drivers/options.h \
    drivers/product_check.c drivers/product_check.h \
    drivers/report.c drivers/report.h \
    drivers/solve.c \
    drivers/solve/check.c \
    drivers/solve/direct.c \
    drivers/solve/problem.h \
    drivers/spmv.c \
    drivers/table_input.c drivers/table_input.h \
    drivers/terms.h \
    drivers/vectors.c drivers/vectors.h
coppice_LDADD = libcoppice.la $(JANSSON_LIBS) $(UTF8PROC_LIBS) $(MPI_LIBS)
