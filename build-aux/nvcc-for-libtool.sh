#!/bin/sh
# Usage: nvcc-for-libtool.sh NVCC ARGUMENT...
# libtool adds -fPIC, which nvcc takes only as an option for its host compiler.
for argument; do
    shift
    case $argument in
    -fPIC | -pthread) set -- "$@" -Xcompiler "$argument" ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec "$@"
