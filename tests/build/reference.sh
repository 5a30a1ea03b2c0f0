#!/usr/bin/env bash
# docs/api.md has a row for each function of the headers and for no other, and agrees with each
# header's comment on whether the call is collective and whether it waits.
source "$(dirname "$0")/common.sh"

# NAME KIND, from rows such as: | `coppice_a`, `coppice_b` | collective, waits | ... |
awk -F '|' '$2 ~ /^ `coppice_/ {
    gsub(/[`,]/, "", $2)
    for (count = split($2, names, " "); count > 0; count--) print names[count] $3
}' "$source_dir/docs/api.md" | sed 's/ *$//' | sort >rows
if grep -vE '^\w+ (local|collective(, waits|, submits)?)$' rows; then fail "these have no kind"; fi

# NAME COMMENT, where the comment is the one directly above the declaration.
awk '/^\/\*/ { comment = "" }
     /^(\/\*| \*)/ { comment = comment $0; next }
     /^COPPICE_API/ { match($0, /coppice_[a-z_]+\(/); print substr($0, RSTART, RLENGTH - 1), comment }
     { comment = "" }' "$source_dir"/include/coppice/*.h | sort >declared

diff <(cut -d ' ' -f 1 declared) <(cut -d ' ' -f 1 rows) || fail "headers (<) and docs (>) differ"

# expect_kind COMMENT KIND
expect_kind() {
    local name
    grep -F "/* $1" declared >matching
    while read -r name _; do
        grep -q "^$name $2" rows || fail "$name is not listed as: $2"
    done <matching
}
expect_kind "Collective" "collective"
expect_kind "Collective; waits" "collective, waits"
expect_kind "Collective; only submits" "collective, submits"
