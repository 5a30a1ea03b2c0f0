#!/usr/bin/env bash
# Usage: two_hosts.sh MPIEXEC COPPICE
# Solve on two hosts that share only a TCP link. The hosts are namespaces of this script's own, cut
# off from every real network, and the kernel removes them and their processes when it ends.
set -euo pipefail

readonly first_address=192.0.2.1 second_address=192.0.2.2
script=$(readlink -f "${BASH_SOURCE[0]}")

skip() {
    echo "skipped: $1"
    exit 77
}

fail() {
    echo "$1" >&2
    exit 1
}

enter_first_host() {
    local isolate=(unshare --user --map-root-user --net --uts --ipc --pid --fork --kill-child --mount-proc)
    [[ $("$1" --version 2>&1) =~ Open\ ?(MPI|RTE) ]] || skip "the launcher is not Open MPI's"
    command -v nsenter >/dev/null || skip "nsenter is missing"
    "${isolate[@]}" ip link add name near type veth peer name far ||
        skip "network namespaces cannot be made here"
    TMPDIR=$(mktemp -d)
    export TMPDIR
    trap 'rm -rf "$TMPDIR"' EXIT
    "${isolate[@]}" "$script" --on-first-host "$@"
}

on_second_host() {
    nsenter --target "$SECOND_HOST_PROCESS" --net --uts --ipc "$@"
}

connect_second_host() {
    unshare --net --uts --ipc sleep infinity &
    export SECOND_HOST_PROCESS=$!
    until [[ $(<"/proc/$SECOND_HOST_PROCESS/comm") == sleep ]]; do sleep 0.01; done

    hostname first
    on_second_host hostname second
    ip link add name near type veth peer name far netns "$SECOND_HOST_PROCESS"
    ip address add "$first_address/24" dev near
    on_second_host ip address add "$second_address/24" dev far
    for link in lo near; do ip link set dev "$link" up; done
    for link in lo far; do on_second_host ip link set dev "$link" up; done
}

bytes_on_link() {
    awk '$1 == "near:" {print $2 + $10}' /proc/net/dev
}

# json_number KEY JSON
json_number() {
    [[ $2 =~ \"$1\":\ *([-+.0-9e]+) ]] || fail "no $1 in $2"
    echo "${BASH_REMATCH[1]}"
}

solve_on_both_hosts() {
    local mpiexec=$1 coppice=$2 result sent
    connect_second_host
    # The launcher splits the name of its agent at spaces, which the script's path may hold.
    ln -s "$script" "$TMPDIR/agent"
    export OMPI_MCA_plm_rsh_agent="$TMPDIR/agent --as-remote-shell"
    export PRTE_MCA_plm_ssh_agent=$OMPI_MCA_plm_rsh_agent
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self
    result=$("$mpiexec" -n 2 --host "$first_address,$second_address" --bind-to none \
        "$coppice" solve poisson3d:20 --check --json)
    echo "$result"

    [[ $(json_number ranks "$result") == 2 ]] || fail "it did not run on two ranks"
    awk -v error="$(json_number backward_error "$result")" 'BEGIN {exit !(error <= 1e-14)}' ||
        fail "the backward error is above 1e-14"
    sent=$(json_number bytes_sent "$result")
    ((sent > 0 && $(bytes_on_link) >= sent)) ||
        fail "the ranks sent $sent bytes, and the link carried $(bytes_on_link)"
}

case $1 in
--on-first-host) solve_on_both_hosts "${@:2}" ;;
--as-remote-shell) on_second_host sh -c "${*:3}" ;; # called as ssh would be: HOST COMMAND...
*) enter_first_host "$@" ;;
esac
