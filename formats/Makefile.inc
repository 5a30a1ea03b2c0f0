libcore_la_SOURCES += \
    formats/arrays.c formats/arrays.h \
    formats/boeing.c formats/boeing.h \
    formats/decimal.c formats/decimal.h \
    formats/destination.c formats/destination.h \
    formats/fields.c formats/fields.h \
    formats/fortran.c formats/fortran.h \
    formats/generators.c formats/generators.h \
    formats/graph_specs.c formats/graph_specs.h \
    formats/laplacian.c \
    formats/market.c formats/market.h \
    formats/metis.c formats/metis.h \
    formats/output.c formats/output.h \
    formats/permutation.c \
    formats/read.c \
    formats/source.c formats/source.h \
    formats/stencils.c \
    formats/symmetry.c formats/symmetry.h \
    formats/table.c formats/table.h \
    formats/trace_json.c \
    formats/views.c formats/views.h \
    formats/write.c
