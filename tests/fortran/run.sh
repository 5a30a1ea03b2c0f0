#!/usr/bin/env bash
# Usage: run.sh serial|parallel|device [COMPILER OPTION...]
# Build the suite with the installed module, and run it.
source "$(dirname "$0")/../build/consumer.sh"

here=$source_dir/tests/fortran
# build COMPILER
build() {
    "$1" -std=f2018 -Wall -Werror -fcheck=bounds,pointer,mem "${options[@]}" "$fortran_module" \
        "$here"/{expectations,matrices,unsymmetric,complex,graphs,suite,"$kind"}.f90 \
        "${coppice_flags[@]}" -o suite
}

kind=$1 options=("${@:2}")
if [[ $kind == device ]]; then
    require_programs gfortran
    gfortran -std=f2018 -Wall -Werror "$fortran_module" "$here"/{expectations,device}.f90 \
        "${coppice_flags[@]}" "${options[@]}"
    ./a.out
    exit
fi
if [[ $kind == serial ]]; then
    require_programs gfortran
    build gfortran
    ./suite
    expect_status 1 ./suite fail
    expect_in err "coppice: invalid_argument"
    expect_in err absent
else
    require_mpi_fortran
    build "$mpifort"
    "$MPIEXEC" -n 3 ./suite
    # shellcheck disable=SC2016  # Markdown's backticks
    sed -n '/^```fortran/,/^```$/{/^```/d; /^use /d; p}' "$source_dir/docs/embedding.md" >excerpt.f90
    "$mpifort" -I. "$fortran_module" "$here/manual.f90" "${coppice_flags[@]}" -o manual
    "$MPIEXEC" -n 1 ./manual 1 : -n 1 ./manual 2
fi
expect_in trace.json traceEvents
expect_in tasks.dot digraph
