bin_PROGRAMS += coppice
coppice_SOURCES = \
    drivers/chain.c \
    drivers/command.c drivers/command.h \
    drivers/files.c drivers/files.h \
    drivers/generate.c \
    drivers/generate_graph.c drivers/generate_graph.h \
    drivers/graph_input.c drivers/graph_input.h \
    drivers/graph_results.c drivers/graph_results.h \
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
    drivers/mst.c \
    drivers/operands.c drivers/operands.h \
    drivers/options.c drivers/options.h \
    drivers/paths.c \
    drivers/product_check.c drivers/product_check.h \
    drivers/report.c drivers/report.h \
    drivers/scc.c \
    drivers/solve.c \
    drivers/solve/check.c \
    drivers/solve/direct.c \
    drivers/solve/problem.h \
    drivers/spmv.c \
    drivers/table_input.c drivers/table_input.h \
    drivers/toposort.c
coppice_LDADD = libcoppice.la $(JANSSON_LIBS) $(UTF8PROC_LIBS) $(MPI_LIBS)
