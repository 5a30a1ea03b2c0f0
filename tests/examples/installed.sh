#!/usr/bin/env bash
# Usage: installed.sh EXAMPLE [COMPILER OPTION...]
# Build an example against the installed tree as its first lines say, and run it.
source "$(dirname "$0")/../build/consumer.sh"

examples=$source_dir/examples
warnings=(-Wall -Wextra -Werror)
# A user sets none: the flags bring a run path.
LD_LIBRARY_PATH=${LD_LIBRARY_PATH#"$COPPICE_PREFIX/lib"}

case $1 in
heat | heat_device)
    require_programs "$MPICC"
    "$MPICC" "${warnings[@]}" "$examples/$1.c" "${coppice_flags[@]}" "${@:2}" -lm
    if [[ $1 == heat_device ]]; then ./a.out; fi
    expect_status 0 "$MPIEXEC" -n 3 ./a.out
    expect_in out "on 3 ranks"
    ;;
pipeline)
    require_programs cc
    cc "${warnings[@]}" "$examples/pipeline.c" "${coppice_flags[@]}"
    expect_status 0 ./a.out
    diff out - <<'END'
1: feed
2: column reactor mixer
3: store
4: boiler turbine
END
    ;;
poisson)
    require_programs gfortran
    gfortran "${warnings[@]}" "$fortran_module" "$examples/poisson.f90" "${coppice_flags[@]}"
    expect_status 0 ./a.out
    expect_in out "= 0.0625000000"
    ;;
cmake)
    require_programs cmake c++
    expect_status 0 cmake -S "$examples/cmake" -B build "-DCMAKE_PREFIX_PATH=$COPPICE_PREFIX" \
        "-DCMAKE_CXX_FLAGS=${warnings[*]}"
    expect_status 0 cmake --build build
    expect_status 0 build/springs
    expect_in out "moves by 100"
    ;;
*)
    fail "there is no example $1"
    ;;
esac
cat out
