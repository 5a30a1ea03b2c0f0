#!/usr/bin/env bash
# Usage: install.sh SITE
# Install the package into SITE with the pip of $COPPICE_PYTHON, and again from a git URL.
# shellcheck source=../build/common.sh
source "$(dirname "$0")/../build/common.sh"

site=$1 python=${COPPICE_PYTHON:-python3}
rm -rf "$site"
"$python" -c 'import flit_core, pip' 2>/dev/null ||
    skip "$python lacks pip or flit_core; COPPICE_PYTHON chooses another Python"
install=("$python" -m pip install --no-index --no-deps --no-build-isolation --no-cache-dir --no-compile)

expect_status 0 "${install[@]}" --target "$site" "$source_dir/bindings/python"
[[ -f $site/coppice/py.typed ]] || fail "py.typed was not installed"

if command -v git >/dev/null; then
    mkdir -p repository/bindings
    cp -r "$source_dir/bindings/python" repository/bindings
    chmod -R u+w repository
    git -C repository init --quiet
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message test
    expect_status 0 "${install[@]}" --target from_git \
        "git+file://$scratch/repository#subdirectory=bindings/python"
    diff -r "$site/coppice" from_git/coppice || fail "the git URL gave other files"
fi
