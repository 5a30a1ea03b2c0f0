#!/usr/bin/env bash
# Usage: run.sh SITE "MODULE..." ARGUMENT...
# Run $COPPICE_PYTHON with the package that is installed in SITE, or skip if a module is missing.
set -euo pipefail

site=$1 python=${COPPICE_PYTHON:-python3}
if [[ ! -d $site ]]; then
    echo "skipped: the package could not be installed; python.installed says why"
    exit 77
fi
"$python" -c '
import importlib.util, sys
if missing := [name for name in sys.argv[1].split() if not importlib.util.find_spec(name)]:
    print("skipped:", sys.executable, "lacks", *missing, "(COPPICE_PYTHON chooses another Python)")
    sys.exit(77)
if "cupy" in sys.argv[1] and not importlib.import_module("cupy").cuda.is_available():
    print("skipped: no GPU")
    sys.exit(77)' "numpy scipy $2"
unset COPPICE_LIBRARY
PYTHONPATH=$site PYTHONDONTWRITEBYTECODE=1 exec "$python" "${@:3}"
