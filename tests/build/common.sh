# shellcheck shell=bash
# Sourced by the tests of the build: it leaves them in an empty folder that goes away with them.
set -euo pipefail

# shellcheck disable=SC2034
source_dir=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Under `make check`, these would tie the tests' own runs of make to that one.
unset MAKEFLAGS MAKELEVEL MFLAGS

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

skip() {
    echo "skipped: $1"
    exit 77
}

# expect_status STATUS COMMAND...: its output is left in $scratch/out and $scratch/err.
expect_status() {
    local status=0
    "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
    if ((status != $1)); then
        tail -n 30 "$scratch/out" "$scratch/err" >&2
        fail "exit status $status, not $1, from: ${*:2}"
    fi
}

# expect_in FILE TEXT
expect_in() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(<"$1")"
}

# expect_not_in FILE TEXT
expect_not_in() {
    if grep -F -- "$2" "$1"; then fail "$1 has '$2'"; fi
}

# require_build_tools BUILD-FOLDER: a copy of a build folder runs programs, but cannot build.
require_build_tools() {
    command -v make >/dev/null || skip "no make"
    local configured_in
    configured_in=$(sed -n 's/^abs_top_builddir = //p' "$1/Makefile")
    [[ $configured_in -ef $1 ]] || skip "the build folder has been moved"
    "$1/libtool" --version >/dev/null || skip "no libtool"
}
