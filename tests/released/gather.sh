#!/usr/bin/env bash
# Usage: gather.sh [FOLDER]
# Put the programs of release 0.1.0, which SHA256SUMS lists, in FOLDER. A file comes from the source
# tree while it is unchanged there, and after that from its copy beside this script.
folder=${1:+$(realpath "$1")}
# shellcheck source=../build/common.sh
source "$(dirname "$0")/../build/common.sh"

sums=$source_dir/tests/released/SHA256SUMS
cd "${folder:-.}"
while read -r sum path; do
    # The suffix keeps formatters and linters away.
    copy=tests/released/${path//\//_}.txt
    origin=$path
    if [[ -f $source_dir/$copy ]]; then origin=$copy; fi
    if ! sha256sum --check --status <<<"$sum  $source_dir/$origin"; then
        fail "$origin is not as released. Keep the released file: git show 7f76dd2:$path >$copy"
    fi
    install -D -m 644 "$source_dir/$origin" "$path"
done <"$sums"
