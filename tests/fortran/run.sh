#!/usr/bin/env bash
# Usage: run.sh serial|parallel|device [COMPILER OPTION...]
# Build the suite with the installed module, and run it.
source "$(dirname "$0")/../build/consumer.sh"

here=$source_dir/tests/fortran
# build COMPILER
build() {
    "$1" -std=f2018 -Wall -Werror -fcheck=bounds,pointer,mem "${options[@]}" "$fortran_module" \
        "$here"/{expectations,matrices,graphs,suite,"$kind"}.f90 "${coppice_flags[@]}" -o suite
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
fi
expect_in trace.json traceEvents
expect_in tasks.dot digraph
