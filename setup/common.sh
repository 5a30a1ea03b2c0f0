# shellcheck shell=bash
# Messages, logs and locks for quickstart.

say() {
    printf 'quickstart: %s\n' "$1" >&2
}

# fail MESSAGE [ADVICE...]. The status is the command's own for a machine that cannot do it.
fail() {
    say "$1"
    if (($# > 1)); then printf '  %s\n' "${@:2}" >&2; fi
    exit 3
}

have_command() {
    command -v "$1" >/dev/null
}

job_count() {
    echo "${JOBS:-$(nproc)}"
}

# logged LOG WHAT COMMAND...: run the command quietly, and show the end of its log if it fails.
logged() {
    local log=$1 what=$2
    if ! "${@:3}" >>"$log" 2>&1; then
        tail -n 20 "$log" >&2
        fail "$what failed; $log has the whole output"
    fi
}

# lock FILE DESCRIPTOR: wait for other runs, and keep them out until this shell ends.
# Some cluster file systems have no locks, which must not stop a lone run.
lock() {
    eval "exec $2>\"\$1\""
    local status=0
    flock --nonblock --conflict-exit-code 75 "$2" 2>/dev/null || status=$?
    if ((status == 75)); then
        say "waiting for another run, which holds $1"
        flock "$2"
    fi
}

require_plain_path() {
    if [[ $1 == *[[:space:]]* ]]; then
        fail "libtool cannot work in a folder with a blank in its path: $1"
    fi
}

# require_writable_folder FOLDER REMEDY
require_writable_folder() {
    require_plain_path "$1"
    if ! mkdir -p "$1" || [[ ! -w $1 ]]; then fail "cannot write to $1; $2"; fi
}
