#!/usr/bin/env bash
# Usage: launch.sh MPIEXEC COPPICE
# Ranks divide the host's cores under each of Open MPI's bindings, with no STARPU_ variable set.
# shellcheck source=../build/common.sh
source "$(dirname "$0")/../build/common.sh"
mpiexec=$1
coppice=$2

"$mpiexec" --version 2>&1 | grep -E 'Open MPI|OpenRTE' >/dev/null || skip "the options are Open MPI's"
unset "${!STARPU_@}" OMPI_MCA_rmaps_base_oversubscribe PRTE_MCA_rmaps_default_mapping_policy
export XDG_CACHE_HOME=$scratch CUDA_VISIBLE_DEVICES=

# The cores that each rank of the last `coppice info` has, on one line.
cores_by_rank() {
    sed -nE 's/^rank .*: ([0-9]+) cores?, [1-9][0-9]* CPU worker.*/\1/p' out | xargs
}

# expect_cores CORES-BY-RANK LAUNCHER-OPTION...
expect_cores() {
    expect_status 0 "$mpiexec" "${@:2}" "$coppice" info
    [[ $(cores_by_rank) == "$1" ]] || fail "with ${*:2} the cores are not $1: $(<out)"
    expect_status 0 "$mpiexec" "${@:2}" "$coppice" solve poisson3d:10 --tile-size 32 --check
}

expect_status 0 "$coppice" info
cores=$(cores_by_rank)
((cores >= 2)) || skip "it needs two cores"

expect_cores "1 1" -np 2
expect_cores "$((cores / 2)) $((cores - cores / 2))" -np 2 --bind-to none
expect_not_in err "launcher bound"

# Three ranks on one core, however many the host has.
first_cpu=$(sed -nE 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
expect_cores "1 1 1" -np 3 --oversubscribe --bind-to none taskset -c "$first_cpu"

# To the ranks alone, the host seems to have many more cores than they are bound to.
larger_host=(env HWLOC_THISSYSTEM=1 "HWLOC_SYNTHETIC=core:$((first_cpu + 8)) pu:1")
expect_status 0 "$mpiexec" -np 2 --bind-to none taskset -c "$first_cpu" "${larger_host[@]}" \
    "$coppice" solve poisson3d:6 --check
[[ $(grep -c -- '--bind-to none' err) == 1 ]] || fail "not one warning of the idle host: $(<err)"
expect_in err "1 of the host's $((first_cpu + 8)) cores"
