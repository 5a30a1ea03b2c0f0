#!/bin/sh
# Usage: comma-locale.sh PROGRAM...
# Run each as a host program whose locale writes 1.234,5. It gets the locale's name.
set -eu

if ! command -v localedef >/dev/null; then
    echo "skipped: there is no localedef"
    exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Defined here, since a bare system has no locale sources. Status 1 is for the missing categories.
printf '%s\n' '<escape_char> /' CHARMAP '<U002C> /x2c' '<U002E> /x2e' 'END CHARMAP' >"$folder/marks"
printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC' |
    localedef --quiet --force -f "$folder/marks" "$folder/comma" || [ $? = 1 ]

for program; do
    LOCPATH=$folder "$program" comma
done
