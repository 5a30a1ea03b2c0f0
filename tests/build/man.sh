#!/usr/bin/env bash
# The installed manual page says what --help says, and formats without a warning.
source "$(dirname "$0")/consumer.sh"

page=$COPPICE_PREFIX/share/man/man1/coppice.1
bash "$source_dir/packaging/man-page.sh" "$COPPICE" >current
diff "$page" current || fail "the page is out of date: run make man-page"
expect_in current '\fB\-\-ordering '
expect_in current '\fB\-\-json\fR'
if command -v groff >/dev/null; then
    expect_status 0 groff -man -ww -z "$page"
    [[ ! -s err ]] || fail "$(<err)"
fi
