#!/usr/bin/env bash
# Usage: installed.sh BUILD-FOLDER PREFIX
# Install the build under PREFIX, for the tests that use Coppice as its users do.
source "$(dirname "$0")/common.sh"

build_dir=$1 prefix=$2
rm -rf "$prefix"
require_build_tools "$build_dir"
# Every folder is named, since configure may have been given one outside its prefix.
expect_status 0 make -C "$build_dir" install DESTDIR= "prefix=$prefix" "exec_prefix=$prefix" \
    "bindir=$prefix/bin" "libdir=$prefix/lib" "includedir=$prefix/include" \
    "datarootdir=$prefix/share" "datadir=$prefix/share" "mandir=$prefix/share/man" \
    "docdir=$prefix/share/doc/coppice"

PKG_CONFIG_PATH=$prefix/lib/pkgconfig expect_status 0 pkg-config --cflags --libs coppice
expect_in out "-I$prefix/include"
expect_in out "-L$prefix/lib"
