#!/usr/bin/env bash
# Usage: install.sh BUILD-FOLDER
# What `make install` leaves works without the build folder, for the command and for a user's program.
source "$(dirname "$0")/common.sh"

build_dir=$1
require_build_tools "$build_dir"
expect_status 0 make -C "$build_dir" install "DESTDIR=$scratch/root"

module=$(find root -name coppice.pc)
export PKG_CONFIG_PATH=$scratch/${module%/*}
library_dir=$scratch/root$(pkg-config --variable=libdir coppice)
include_dir=$scratch/root$(pkg-config --variable=includedir coppice)
version=$(pkg-config --modversion coppice)
command=$(find root -type f -path '*/bin/coppice')
[[ -n $command ]] || fail "the command was not installed"

readelf --dynamic "$command" "$library_dir/libcoppice.so" | grep -E 'RUNPATH|RPATH' >paths || true
expect_not_in paths .libs

LD_LIBRARY_PATH=$library_dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export LD_LIBRARY_PATH
expect_status 0 "$command" info
expect_in out "$version"

cat >user.c <<'END'
#include <coppice.h>
#include <stdio.h>
int main(void) { return puts(coppice_version()) < 0; }
END
read -ra flags < <(pkg-config --define-variable="libdir=$library_dir" \
    --define-variable="includedir=$include_dir" --cflags --libs coppice)
expect_status 0 cc user.c "${flags[@]}" -o user
expect_status 0 ./user
expect_in out "$version"

if grep -q 'define HAVE_MPI 1' "$build_dir/config.h"; then
    [[ -f $include_dir/coppice/mpi.h ]] || fail "coppice/mpi.h was not installed"
else
    [[ ! -e $include_dir/coppice/mpi.h ]] || fail "coppice/mpi.h was installed without MPI"
fi

expect_status 0 make -C "$build_dir" uninstall "DESTDIR=$scratch/root"
find root -not -type d >left
[[ ! -s left ]] || fail "make uninstall left $(<left)"
