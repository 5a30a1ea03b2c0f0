#!/usr/bin/env bash
# Usage: run.sh c|mpi|device|cmake|fortran [COMPILER OPTION...], or run.sh python SITE
# Build the programs of release 0.1.0 against the installed library, and run them. Most check their
# own answers.
source "$(dirname "$0")/../build/consumer.sh"

bash "$source_dir/tests/released/gather.sh" .
options=("${@:2}")
# An undeclared function or a wrong pointer must be an error. A newer compiler's warnings must not,
# since these sources cannot be mended.
strict=(-std=gnu11 -pedantic-errors)

# run_c COMPILER SOURCE [LAUNCHER...]
run_c() {
    "$1" "${strict[@]}" "$2" "${coppice_flags[@]}" "${options[@]}" -lm
    "${@:3}" ./a.out
}

# make_task_programs [VARIABLE=VALUE...]
make_task_programs() {
    require_programs make "$MPICC"
    make -s -C examples/diffusion "CC=$MPICC" "CFLAGS=${strict[*]}" "$@"
    make -s -C examples/pagerank "CC=$MPICC" "CFLAGS=${strict[*]}" "$@"
}

run_task_programs() {
    "$MPIEXEC" -n 2 examples/diffusion/diffusion 30 2 trace.json dag.dot
    # Of two pages with one link, the first has the rank 20/57.
    printf '%s\n' "%%MatrixMarket matrix coordinate pattern general" "2 2 1" "1 2" >links.mtx
    "$MPIEXEC" -n 2 examples/pagerank/pagerank links.mtx ranks.mtx
    expect_in ranks.mtx 0.350877192
}

case $1 in
c)
    require_programs cc
    printf '%s\n' from,to,km Cologne,Bonn,28 Cologne,Essen,70 >links.csv
    for program in examples/{solve,chain,loadflow}.c tests/manual/calls.c; do run_c cc "$program"; done
    run_c cc examples/pipeline.c >out
    expect_in out "2: column reactor mixer"
    ;;
mpi)
    make_task_programs
    run_task_programs
    run_c "$MPICC" examples/heat.c "$MPIEXEC" -n 2
    ;;
device)
    require_programs nvcc
    make_task_programs NVCC=nvcc
    # Without a GPU it exits with 77, which skips this test once everything has compiled.
    run_c "$MPICC" examples/heat_device.c
    run_task_programs
    ;;
cmake)
    require_programs cmake c++
    expect_status 0 cmake -S examples/cmake -B build "-DCMAKE_PREFIX_PATH=$COPPICE_PREFIX"
    expect_status 0 cmake --build build
    build/springs
    ;;
fortran)
    require_programs gfortran
    gfortran "$fortran_module" examples/poisson.f90 "${coppice_flags[@]}"
    expect_status 0 ./a.out
    expect_in out "= 0.0625000000"
    ;;
python)
    bash "$source_dir/tests/python/run.sh" "$2" scipy examples/network.py
    ;;
*)
    fail "there are no programs of the kind $1"
    ;;
esac
