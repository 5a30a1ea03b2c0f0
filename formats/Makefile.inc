libcore_la_SOURCES += \
    formats/arrays.c formats/arrays.h \
    formats/boeing.c formats/boeing.h \
    formats/chain_read.c formats/chain_write.c \
    formats/dag_dot.c \
    formats/decimal.c formats/decimal.h \
    formats/dependencies.c formats/dependencies.h \
    formats/destination.c formats/destination.h \
    formats/fields.c formats/fields.h \
    formats/fortran.c formats/fortran.h \
    formats/generators.c formats/generators.h \
    formats/graph_specs.c formats/graph_specs.h \
    formats/graph/adjacency.c \
    formats/graph/cells.c formats/graph/cells.h \
    formats/graph/choice.c formats/graph/choice.h \
    formats/graph/dimacs.c \
    formats/graph/feed.c formats/graph/feed.h \
    formats/graph/file.h \
    formats/graph/header.c formats/graph/header.h \
    formats/graph/layout.c formats/graph/layout.h \
    formats/graph/columns.c formats/graph/columns.h \
    formats/graph/notations.c formats/graph/notations.h \
    formats/graph/lookalikes.c formats/graph/lookalikes.h \
    formats/graph/matrices.c \
    formats/graph/mentions.c formats/graph/mentions.h \
    formats/graph/names.c formats/graph/names.h \
    formats/graph/open.c \
    formats/graph/read.c formats/graph/read.h \
    formats/graph/results.c formats/graph/results.h \
    formats/graph/rounds.c formats/graph/rounds.h \
    formats/graph/rows.c \
    formats/graph/sample.c formats/graph/sample.h \
    formats/graph/shares.c formats/graph/shares.h \
    formats/graph/tables.c \
    formats/graph/tsort.c \
    formats/graph/vertices.c \
    formats/graph/write.c \
    formats/laplacian.c \
    formats/market.c formats/market.h \
    formats/headings.c formats/headings.h \
    formats/marks.c formats/marks.h \
    formats/metis.c formats/metis.h \
    formats/npy.c formats/npy.h \
    formats/network/branch_table.c \
    formats/network/defaults.h \
    formats/network/generate.c \
    formats/network/made.h \
    formats/network/matpower.c \
    formats/network/meters.c \
    formats/network/meters.h \
    formats/network/read.c \
    formats/network/roster.c \
    formats/network/roster.h \
    formats/network/scenario_file.c \
    formats/network/script.h \
    formats/network/script_expressions.c \
    formats/network/script_statements.c \
    formats/network/script_text.h \
    formats/network/script_tokens.c \
    formats/network/sheet.c \
    formats/network/sheet.h \
    formats/output.c formats/output.h \
    formats/permutation.c \
    formats/read.c \
    formats/source.c formats/source.h \
    formats/stencils.c \
    formats/symmetry.c formats/symmetry.h \
    formats/table.c formats/table.h \
    formats/trace_json.c \
    formats/utf16.c formats/utf16.h \
    formats/views.c formats/views.h \
    formats/write.c
