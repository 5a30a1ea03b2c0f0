#!/usr/bin/env bash
# Usage: messages.sh MPIEXEC PROGRAM PLUG-IN
# What the user of the plug-in reads: the view, and the errors with their remedies.
# shellcheck source=../build/common.sh
source "$(dirname "$0")/../build/common.sh"

mpiexec=$1 program=$2 plug_in=$3
direct=(-dll_append "$plug_in" -ksp_type preonly -pc_type cholesky -pc_factor_mat_solver_type coppice)
export OMPI_MCA_odls_base_sigkill_timeout=0 # or a failed job takes 2 s to end

expect_error() {
    if "${@:2}" >out 2>&1; then fail "no error from: ${*:2}"; fi
    expect_in out "$1"
}

expect_status 0 "$program" "${direct[@]}" -case same_pattern -ksp_view -mat_coppice_ordering amd \
    -malloc_dump
expect_in out "package used to perform factorization: coppice"
expect_in out "method: cholesky"
expect_in out "ordering: amd"
expect_in out "analyses 1, factorisations 3"
expect_not_in out " bytes "

expect_status 0 "$program" "${direct[@]}" -ksp_view
expect_in out ", from an earlier factor"

strict=("$program" "${direct[@]}" -case refused -mat_coppice_method cholesky)
expect_status 0 "${strict[@]}" -ksp_view
expect_in out "Coppice failed: the matrix is not positive definite"
expect_error "not positive definite" "${strict[@]}" -ksp_error_if_not_converged

expect_status 0 "$program" "${direct[@]}" -case same_pattern -ksp_view -mat_coppice_method ldlt \
    -mat_coppice_quasi_definite
expect_in out "method: ldlt"

# PETSc's LU gets the cheapest method that serves, unless one is named.
lu=("$program" "${direct[@]}" -pc_type lu -ksp_view)
expect_status 0 "${lu[@]}" -case fixed_rows
expect_in out "method: cholesky"
expect_status 0 "${lu[@]}" -case same_pattern -mat_coppice_method lu
expect_in out "method: lu"
expect_in out "analyses 1, factorisations 3"

# Loading the plug-in changes no default.
for type in cholesky lu; do
    expect_status 0 "$program" -dll_append "$plug_in" -ksp_type preonly -pc_type $type \
        -case same_pattern -ksp_view
    expect_in out "package used to perform factorization: petsc"
done

expect_error "MatSetNullSpace, or use -mat_coppice_project" "$program" "${direct[@]}" -case net_force
expect_status 0 "$program" "${direct[@]}" -case net_force -mat_coppice_allow_singular
expect_status 0 "$program" "${direct[@]}" -case net_force -mat_coppice_project

for upper in false true; do
    expect_status 0 "$program" "${direct[@]}" -case fixed_rows -mat_coppice_upper $upper
done
expect_error "use -mat_coppice_upper" "$program" "${direct[@]}" -case upper_triangle
expect_status 0 "$program" "${direct[@]}" -case upper_triangle -mat_coppice_upper

# A factor for each rank needs no thread level.
expect_status 0 "$mpiexec" -n 2 "$program" -case changed_pattern -dll_append "$plug_in" \
    -ksp_type preonly -pc_type redundant -redundant_pc_type cholesky -ksp_view \
    -redundant_pc_factor_mat_solver_type coppice -redundant_mat_coppice_ordering natural
expect_in out "ordering: natural"

# Other MPIs may give a higher level than was asked for.
if "$mpiexec" --version | grep -qE 'Open ?(MPI|RTE)'; then
    expect_error "LD_PRELOAD=$plug_in" "$mpiexec" -n 2 "$program" "${direct[@]}"
    expect_in out libcoppice_mpi_init.so
    expect_status 0 "$mpiexec" -n 2 env "LD_PRELOAD=${plug_in%/*}/libcoppice_mpi_init.so" \
        "$program" plain_mpi_init "${direct[@]}" -case same_pattern -ksp_view
    expect_in out "ranks 2,"
fi
