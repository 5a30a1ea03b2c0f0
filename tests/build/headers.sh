#!/usr/bin/env bash
# Each installed header stands alone, as C99 and as C++11, and declares its functions with C linkage.
source "$(dirname "$0")/consumer.sh"

require_programs cc c++ nm
strict=(-Wall -Wextra -pedantic -Werror "-I$COPPICE_PREFIX/include")
# Only the two headers that are named after them need the flags of MPI or StarPU.
read -ra of_starpu < <(PKG_CONFIG_PATH=$(pkg-config --variable=starpu_pcfiledir coppice):$PKG_CONFIG_PATH \
    pkg-config --cflags starpu-1.4 | sed 's/-I/-isystem /g')
read -ra of_mpi < <("${MPICC:-true}" -show 2>/dev/null | grep -oE -- '-I\S+' |
    sed 's/-I/-isystem /' | xargs)
of_mpi+=(-DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)

for path in "$COPPICE_PREFIX"/include/coppice.h "$COPPICE_PREFIX"/include/coppice/*.h; do
    header=${path#"$COPPICE_PREFIX/include/"}
    case $header in
    coppice/mpi.h) flags=("${of_mpi[@]}") ;;
    coppice/starpu.h) flags=("${of_starpu[@]}" -D_GNU_SOURCE) ;;
    *) flags=() ;;
    esac
    echo "#include <$header>" | tee one.c >>all.cpp
    cc -std=c99 "${strict[@]}" "${flags[@]}" -fsyntax-only one.c
    c++ -std=c++11 "${strict[@]}" "${flags[@]}" -fsyntax-only -x c++ one.c
done

nm --dynamic --defined-only "$COPPICE_PREFIX/lib/libcoppice.so" |
    awk '{ print "auto *address_of_" $3 " = &" $3 ";" }' >>all.cpp
echo 'int main() {}' >>all.cpp
c++ -std=c++20 "${strict[@]}" "${of_starpu[@]}" "${of_mpi[@]}" all.cpp "${coppice_flags[@]}"
