libcore_la_SOURCES += \
    codelets/array/array.h \
    codelets/array/copy.c \
    codelets/array/copy.h \
    codelets/array/export.c \
    codelets/array/export.h \
    codelets/array/fill.c \
    codelets/array/fill.h \
    codelets/array/fold.c \
    codelets/array/fold.h \
    codelets/array/gather.c \
    codelets/array/gather.h \
    codelets/array/largest.h \
    codelets/array/radix.h \
    codelets/array/scan.c \
    codelets/array/scan.h \
    codelets/array/slice.c \
    codelets/array/slice.h \
    codelets/atomics.h \
    codelets/cg/scales.c \
    codelets/cg/scales.h \
    codelets/cg/steps.c \
    codelets/cg/steps.h \
    codelets/chain/polygon.c \
    codelets/chain/polygon.h \
    codelets/chain/span.h \
    codelets/chain/squares.h \
    codelets/chain/tile.c \
    codelets/chain/tile.h \
    codelets/chain/unfold.c \
    codelets/chain/unfold.h \
    codelets/dissection/attempts.c \
    codelets/dissection/attempts.h \
    codelets/dissection/band.c \
    codelets/dissection/band.h \
    codelets/dissection/buckets.h \
    codelets/dissection/coarsen.c \
    codelets/dissection/coarsen.h \
    codelets/dissection/edge_cut.c \
    codelets/dissection/edge_cut.h \
    codelets/dissection/effort.c \
    codelets/dissection/effort.h \
    codelets/dissection/flow.c \
    codelets/dissection/flow.h \
    codelets/dissection/layers.c \
    codelets/dissection/layers.h \
    codelets/dissection/leaf.c \
    codelets/dissection/leaf.h \
    codelets/dissection/level.h \
    codelets/dissection/minimum_degree.c \
    codelets/dissection/minimum_degree.h \
    codelets/dissection/multilevel.c \
    codelets/dissection/multilevel.h \
    codelets/dissection/part.h \
    codelets/dissection/refine.c \
    codelets/dissection/refine.h \
    codelets/dissection/separator.h \
    codelets/dissection/split.c \
    codelets/dissection/split.h \
    codelets/dissection/strip.c \
    codelets/dissection/strip.h \
    codelets/factor/blas.h \
    codelets/factor/dense.c \
    codelets/factor/dense.h \
    codelets/factor/factor_subtree.c \
    codelets/factor/factor_subtree.h \
    codelets/factor/factor_tile.c \
    codelets/factor/factor_tile.h \
    codelets/factor/lanes.h \
    codelets/factor/pivots.c \
    codelets/factor/pivots.h \
    codelets/factor/signed.c \
    codelets/factor/signed.h \
    codelets/factor/small_front.c \
    codelets/factor/small_front.h \
    codelets/factor/solve/solve_branch.c \
    codelets/factor/solve/solve_branch.h \
    codelets/factor/solve/solve_tile.c \
    codelets/factor/solve/solve_tile.h \
    codelets/factor/solve/submit_solve.c \
    codelets/factor/solve/sweep_panel.c \
    codelets/factor/solve/sweep_panel.h \
    codelets/factor/submit_factor.c \
    codelets/factor/subnormals.h \
    codelets/factor/unsymmetric.c \
    codelets/factor/unsymmetric.h \
    codelets/forest/arcs.h \
    codelets/forest/boruvka.c \
    codelets/forest/boruvka.h \
    codelets/forest/collect.c \
    codelets/forest/collect.h \
    codelets/forest/edge.h \
    codelets/forest/exact_sum.c \
    codelets/forest/exact_sum.h \
    codelets/forest/pick.c \
    codelets/forest/pick.h \
    codelets/forest/rules.h \
    codelets/forest/tasks.c \
    codelets/forest/tasks.h \
    codelets/forest/weigh.c \
    codelets/forest/weigh.h \
    codelets/fronts/arithmetic_names.h \
    codelets/fronts/assemble_tile.c \
    codelets/fronts/assemble_tile.h \
    codelets/fronts/branch.h \
    codelets/fronts/cut_piece.c \
    codelets/fronts/cut_piece.h \
    codelets/fronts/rehearse.c \
    codelets/fronts/rehearse.h \
    codelets/fronts/scalar.h \
    codelets/fronts/submit.c \
    codelets/fronts/subtree.h \
    codelets/fronts/tile.h \
    codelets/graph/batch.h \
    codelets/graph/deal.c \
    codelets/graph/deal.h \
    codelets/graph/draw.c \
    codelets/graph/draw.h \
    codelets/graph/load.c \
    codelets/graph/load.h \
    codelets/graph/part.h \
    codelets/graph/recipe.h \
    codelets/graph/sort.c \
    codelets/graph/sort.h \
    codelets/graph/survey.c \
    codelets/graph/survey.h \
    codelets/graph/unsort.c \
    codelets/graph/unsort.h \
    codelets/hashes.h \
    codelets/integers.h \
    codelets/loadflow/compensation.c \
    codelets/loadflow/ends.h \
    codelets/loadflow/feeder.h \
    codelets/loadflow/levels.c \
    codelets/loadflow/levels.h \
    codelets/loadflow/regulation.h \
    codelets/loadflow/scenarios.c \
    codelets/loadflow/scenarios.h \
    codelets/loadflow/staging.c \
    codelets/loadflow/staging.h \
    codelets/loadflow/sweep_rules.h \
    codelets/loadflow/sweeps.h \
    codelets/paths/fixed_point.c \
    codelets/paths/fixed_point.h \
    codelets/paths/floyd.c \
    codelets/paths/floyd.h \
    codelets/paths/labels.h \
    codelets/paths/report.c \
    codelets/paths/report.h \
    codelets/paths/reweight.c \
    codelets/paths/reweight.h \
    codelets/paths/round.c \
    codelets/paths/round.h \
    codelets/paths/search.c \
    codelets/paths/search.h \
    codelets/paths/whole.c \
    codelets/paths/whole.h \
    codelets/pivoting/exchanges.h \
    codelets/pivoting/turns.c \
    codelets/pivoting/turns.h \
    codelets/pivoting/window.h \
    codelets/ranges.h \
    codelets/rule.h \
    codelets/sparse/cmrs.h \
    codelets/sparse/csr.h \
    codelets/sparse/decode.c \
    codelets/sparse/decode.h \
    codelets/sparse/encode.c \
    codelets/sparse/encode.h \
    codelets/sparse/imaginary.c \
    codelets/sparse/imaginary.h \
    codelets/sparse/inspect.c \
    codelets/sparse/inspect.h \
    codelets/sparse/measure.c \
    codelets/sparse/measure.h \
    codelets/sparse/popular.c \
    codelets/sparse/popular.h \
    codelets/sparse/product.c \
    codelets/sparse/product.h \
    codelets/sparse/product_avx2.c \
    codelets/sparse/rounding.h \
    codelets/sparse/survey.c \
    codelets/sparse/survey.h \
    codelets/team.c \
    codelets/team.h \
    codelets/traversal/array_rules.h \
    codelets/traversal/boundary.c \
    codelets/traversal/boundary.h \
    codelets/traversal/order.c \
    codelets/traversal/order.h \
    codelets/traversal/search.c \
    codelets/traversal/search.h \
    codelets/traversal/select.c \
    codelets/traversal/select.h \
    codelets/traversal/serial.c \
    codelets/traversal/serial.h \
    codelets/traversal/set_rules.h \
    codelets/traversal/spread.c \
    codelets/traversal/spread.h \
    codelets/traversal/steps.c \
    codelets/traversal/steps.h \
    codelets/traversal/strong_rules.h \
    codelets/traversal/sweep.c \
    codelets/traversal/sweep.h \
    codelets/traversal/tarjan.c \
    codelets/traversal/tarjan.h \
    codelets/vectorised.h \
    codelets/vectors/map.c \
    codelets/vectors/map.h \
    codelets/vectors/products.c \
    codelets/vectors/products.h \
    codelets/verdict/connect.c \
    codelets/verdict/connect.h \
    codelets/verdict/energy.c \
    codelets/verdict/energy.h \
    codelets/verdict/energy_sums.h \
    codelets/verdict/sizes.c \
    codelets/verdict/sizes.h \
    codelets/verdict/ties.c \
    codelets/verdict/ties.h \
    codelets/verdict/verdict.c \
    codelets/verdict/verdict.h

if HAVE_CUDA
libcore_la_SOURCES += \
    codelets/array/copy.cu \
    codelets/array/export.cu \
    codelets/array/fill.cu \
    codelets/array/fold.cu \
    codelets/array/gather.cu \
    codelets/array/radix.cu \
    codelets/array/radix.cuh \
    codelets/array/scan.cu \
    codelets/array/slice.cu \
    codelets/cg/scales.cu \
    codelets/cg/steps.cu \
    codelets/chain/tile.cu \
    codelets/chain/unfold.cu \
    codelets/cublas.cuh \
    codelets/factor/blas.cuh \
    codelets/factor/factor_subtree.cu \
    codelets/factor/factor_tile.cu \
    codelets/factor/panel.cuh \
    codelets/factor/pivots.cu \
    codelets/factor/product_square.cuh \
    codelets/factor/register_front.cuh \
    codelets/factor/signed_band.cuh \
    codelets/factor/solve/front_sweep.cuh \
    codelets/factor/solve/posting.cuh \
    codelets/factor/solve/solve_branch.cu \
    codelets/factor/solve/solve_tile.cu \
    codelets/factor/solve/square.cuh \
    codelets/factor/solve/substitution.cuh \
    codelets/factor/solve/wide_substitution.cuh \
    codelets/factor/solve_rows.cuh \
    codelets/factor/split_product.cuh \
    codelets/factor/strip.cuh \
    codelets/factor/tensor.cuh \
    codelets/factor/tile_product.cuh \
    codelets/forest/boruvka.cu \
    codelets/forest/collect.cu \
    codelets/forest/pick.cu \
    codelets/forest/tasks.cu \
    codelets/forest/weigh.cu \
    codelets/fronts/assemble_tile.cu \
    codelets/fronts/complex.cuh \
    codelets/fronts/cut_piece.cu \
    codelets/fronts/planes.cuh \
    codelets/fronts/rehearse.cu \
    codelets/graph/deal.cu \
    codelets/graph/draw.cu \
    codelets/graph/load.cu \
    codelets/graph/sort.cu \
    codelets/graph/survey.cu \
    codelets/graph/unsort.cu \
    codelets/launch.cuh \
    codelets/loadflow/scenarios.cu \
    codelets/loadflow/staging.cu \
    codelets/paths/floyd.cu \
    codelets/paths/labels.cuh \
    codelets/paths/report.cu \
    codelets/paths/round.cu \
    codelets/paths/search_group.cu \
    codelets/paths/search_one.cu \
    codelets/paths/whole.cu \
    codelets/pivoting/turns.cu \
    codelets/residency.cuh \
    codelets/rule.cuh \
    codelets/sparse/decode.cu \
    codelets/sparse/encode.cu \
    codelets/sparse/imaginary.cu \
    codelets/sparse/inspect.cu \
    codelets/sparse/measure.cu \
    codelets/sparse/pieces.cuh \
    codelets/sparse/popular.cu \
    codelets/sparse/product.cu \
    codelets/sparse/product_irregular.cu \
    codelets/sparse/product_regular.cu \
    codelets/sparse/survey.cu \
    codelets/sparse/windows.cuh \
    codelets/team.cuh \
    codelets/traversal/boundary.cu \
    codelets/traversal/order.cu \
    codelets/traversal/select.cu \
    codelets/traversal/spread.cu \
    codelets/traversal/steps.cu \
    codelets/traversal/sweep.cu \
    codelets/vectors/map.cu \
    codelets/vectors/products.cu \
    codelets/verdict/connect.cu \
    codelets/verdict/energy.cu \
    codelets/verdict/sizes.cu \
    codelets/verdict/ties.cu \
    codelets/verdict/verdict.cu
endif

## The tasks of a factor again, for the other arithmetics of fronts/scalar.h.

eliminating_sources = codelets/factor/dense.c codelets/factor/factor_subtree.c \
    codelets/factor/factor_tile.c codelets/factor/signed.c codelets/factor/unsymmetric.c
for_complex = -include $(top_srcdir)/codelets/fronts/arithmetic_names.h
for_float = $(for_complex) -DCOMPUTES_IN_FLOAT
for_mixed = $(for_complex) -DSWEEPS_FLOATS

noinst_LTLIBRARIES += libcomplex.la libsymmetric.la libfloat.la libmixed.la
libcore_la_LIBADD += libcomplex.la libsymmetric.la libfloat.la libmixed.la

libcomplex_la_SOURCES = $(eliminating_sources) codelets/factor/solve/solve_branch.c \
    codelets/factor/solve/solve_tile.c codelets/fronts/assemble_tile.c codelets/fronts/cut_piece.c \
    codelets/pivoting/turns.c
libcomplex_la_CFLAGS = $(libcore_la_CFLAGS) $(COMPLEX_CFLAGS) $(for_complex)

libsymmetric_la_SOURCES = $(eliminating_sources)
libsymmetric_la_CFLAGS = $(libcomplex_la_CFLAGS) -DNEVER_CONJUGATES

libfloat_la_SOURCES = $(eliminating_sources) codelets/fronts/assemble_tile.c \
    codelets/fronts/cut_piece.c codelets/pivoting/turns.c
libfloat_la_CFLAGS = $(libcore_la_CFLAGS) $(for_float)

libmixed_la_SOURCES = codelets/factor/solve/solve_branch.c codelets/factor/solve/solve_tile.c \
    codelets/factor/solve/sweep_panel.c codelets/factor/solve/widening.c
libmixed_la_CFLAGS = $(libcore_la_CFLAGS) $(for_mixed)
EXTRA_DIST += codelets/factor/solve/widening.cu

if HAVE_CUDA
libfloat_la_LIBADD = $(addsuffix .float.lo, $(addprefix codelets/, factor/factor_subtree \
    factor/factor_tile fronts/assemble_tile fronts/cut_piece))
libfloat_la_DEPENDENCIES = $(libfloat_la_LIBADD)
libmixed_la_LIBADD = codelets/factor/solve/solve_branch.mixed.lo \
    codelets/factor/solve/widening.mixed.lo
libcomplex_la_LIBADD = $(addsuffix .complex.lo, $(addprefix codelets/, factor/factor_subtree \
    factor/factor_tile factor/solve/solve_branch factor/solve/solve_tile fronts/assemble_tile \
    fronts/cut_piece pivoting/turns))
libsymmetric_la_LIBADD = codelets/factor/factor_subtree.symmetric.lo \
    codelets/factor/factor_tile.symmetric.lo
libcomplex_la_DEPENDENCIES = $(libcomplex_la_LIBADD)

%.float.lo: %.cu
	$(compile_cuda) $(for_float)

%.mixed.lo: %.cu
	$(compile_cuda) $(for_mixed)

%.complex.lo: %.cu
	$(compile_cuda) $(for_complex)

%.symmetric.lo: %.cu
	$(compile_cuda) $(for_complex) -DNEVER_CONJUGATES
endif
