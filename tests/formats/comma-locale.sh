#!/bin/sh
# Usage: comma-locale.sh PROGRAM
# Run the round trips as in a host program whose locale has a decimal comma.
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
if ! localedef -i de_DE -f ISO-8859-1 "$folder/comma"; then
    echo "skipped: localedef cannot build de_DE (Debian, Ubuntu: locales)"
    exit 77
fi
LOCPATH=$folder "$1" comma
