#!/usr/bin/env bash
# Usage: exports.sh BUILD-FOLDER
# The shared library exports the functions of the public headers, all of them and nothing else.
source "$(dirname "$0")/common.sh"

command -v nm >/dev/null || skip "no nm"

headers=("$source_dir"/include/coppice/*.h)
if ! grep -q 'define HAVE_MPI 1' "$1/config.h"; then
    mapfile -t headers < <(printf '%s\n' "${headers[@]}" | grep -v '/mpi\.h$')
fi
grep -hv '^#' "${headers[@]}" | tr '\n' ' ' | grep -oE 'COPPICE_API [^(;]*\(' |
    grep -oE '\w+\($' | tr -d '(' | sort >declared
nm --dynamic --defined-only "$1/.libs/libcoppice.so" | awk '{ print $3 }' | sort >exported

if grep -v '^coppice_' exported; then fail "these are exported without the prefix"; fi
diff declared exported || fail "declared (<) and exported (>) differ"
