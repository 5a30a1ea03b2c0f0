libcore_la_SOURCES += \
    codelets/array/array.h \
    codelets/array/copy.c \
    codelets/array/copy.h \
    codelets/array/fill.c \
    codelets/array/fill.h \
    codelets/array/gather.c \
    codelets/array/gather.h \
    codelets/array/largest.c \
    codelets/array/largest.h \
    codelets/cg/steps.c \
    codelets/cg/steps.h \
    codelets/cholesky/assemble_tile.c \
    codelets/cholesky/assemble_tile.h \
    codelets/cholesky/cut_piece.c \
    codelets/cholesky/cut_piece.h \
    codelets/cholesky/dense.c \
    codelets/cholesky/dense.h \
    codelets/cholesky/factor_subtree.c \
    codelets/cholesky/factor_subtree.h \
    codelets/cholesky/factor_tile.c \
    codelets/cholesky/factor_tile.h \
    codelets/cholesky/pivots.c \
    codelets/cholesky/pivots.h \
    codelets/cholesky/solve_subtree.c \
    codelets/cholesky/solve_subtree.h \
    codelets/cholesky/solve_tile.c \
    codelets/cholesky/solve_tile.h \
    codelets/cholesky/subtree.h \
    codelets/cholesky/tile.h \
    codelets/graph/move.c \
    codelets/graph/move.h \
    codelets/graph/part.h \
    codelets/sparse/inspect.c \
    codelets/sparse/inspect.h \
    codelets/sparse/product.c \
    codelets/sparse/product.h \
    codelets/sparse/strip.h

if HAVE_CUDA
libcore_la_SOURCES += \
    codelets/array/copy.cu \
    codelets/array/fill.cu \
    codelets/array/gather.cu \
    codelets/array/largest.cu \
    codelets/cg/steps.cu \
    codelets/cholesky/assemble_tile.cu \
    codelets/cholesky/cublas.cuh \
    codelets/cholesky/cut_piece.cu \
    codelets/cholesky/dense.cuh \
    codelets/cholesky/factor_subtree.cu \
    codelets/cholesky/factor_tile.cu \
    codelets/cholesky/pivots.cu \
    codelets/cholesky/solve_subtree.cu \
    codelets/cholesky/solve_tile.cu \
    codelets/cholesky/substitution.cuh \
    codelets/graph/move.cu \
    codelets/launch.cuh \
    codelets/sparse/inspect.cu \
    codelets/sparse/product.cu
endif
