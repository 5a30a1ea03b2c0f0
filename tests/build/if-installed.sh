#!/usr/bin/env bash
# Usage: if-installed.sh COMMAND...
# CTest runs a test even though its fixture was skipped.
if [[ ! -d $COPPICE_PREFIX ]]; then
    echo "skipped: this build could not be installed; build.installed says why"
    exit 77
fi
exec "$@"
