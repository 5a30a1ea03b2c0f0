libcore_la_SOURCES += runtime/fortran.c

# A .mod file serves one compiler alone, so the module is installed as source: one file, joined
# from these in the order in which they use each other.
fortran_parts = \
    bindings/fortran/constants.f90 \
    bindings/fortran/results.f90 \
    bindings/fortran/structs.f90 \
    bindings/fortran/functions.f90 \
    bindings/fortran/arguments.f90 \
    bindings/fortran/arrays.f90 \
    bindings/fortran/context.f90 \
    bindings/fortran/vector.f90 \
    bindings/fortran/matrix.f90 \
    bindings/fortran/solvers.f90 \
    bindings/fortran/cholesky.f90 \
    bindings/fortran/iterative.f90 \
    bindings/fortran/graph.f90 \
    bindings/fortran/components.f90 \
    bindings/fortran/toposort.f90 \
    bindings/fortran/forest.f90 \
    bindings/fortran/paths.f90 \
    bindings/fortran/chain.f90 \
    bindings/fortran/loadflow.f90 \
    bindings/fortran/module.f90
EXTRA_DIST += $(fortran_parts)

fortrandir = $(pkgincludedir)
nodist_fortran_DATA = bindings/fortran/coppice.f90
CLEANFILES += bindings/fortran/coppice.f90

bindings/fortran/coppice.f90: $(fortran_parts)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)awk 'FNR == 1 && NR > 1 { print "" } { print }' $^ >$@.new && mv $@.new $@

EXTRA_DIST += $(addprefix tests/fortran/,complex.f90 expectations.f90 graphs.f90 manual.f90 \
    matrices.f90 mirrors.py parallel.f90 run.sh serial.f90 suite.f90 unsymmetric.f90)
