# shellcheck shell=bash
# Sourced by the tests that build a program against the installed tree.
# shellcheck source=../build/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# StarPU's watchdog delays each shutdown by up to a second.
unset STARPU_WATCHDOG_TIMEOUT

# require_programs PROGRAM...
require_programs() {
    local program
    for program; do command -v "$program" >/dev/null || skip "no $program"; done
}

require_programs pkg-config
# shellcheck disable=SC2034
{
    read -ra coppice_flags < <(pkg-config --cflags --libs coppice)
    fortran_module=$(pkg-config --variable=fortran_module coppice)
    # The wrapper of the MPI that Coppice was built with.
    mpifort=${MPICC:-mpicc}
    mpifort=${mpifort%cc*}fort${mpifort##*cc}
}

# require_mpi_fortran: the wrapper is there even if its compiler is not.
require_mpi_fortran() {
    "$mpifort" --version &>/dev/null || skip "no working $mpifort"
}
