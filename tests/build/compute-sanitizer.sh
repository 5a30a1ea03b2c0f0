#!/usr/bin/env bash
# Usage: compute-sanitizer.sh BUILD [COMMAND...]
# Run a short form of each family's GPU tests under memcheck and racecheck, and leave the reports in
# BUILD/Testing/sanitizer. A COMMAND, such as "timeout 600", goes before each run.
set -euo pipefail
cd "$1"
reports=Testing/sanitizer
mkdir -p $reports
export STARPU_NCPU=1 STARPU_LIMIT_CUDA_MEM=4000

runs=(
    "cg --draws 2 cg"
    "chain --draws 8 cpu_against_cuda random"
    "cholesky --draws 3 cpu_against_cuda"
    "cholesky --draws 6 random device_arrays"
    "dissection same_order"
    "forest --draws 7 cpu_against_cuda known random"
    "graph --draws 7 building delivery generators"
    "loadflow --draws 12 interface random"
    "paths --draws 7 cpu_against_cuda known random"
    "spmv --draws 24 products conversion"
    "tasks --draws 2 parts"
    "traversal --draws 7 cpu_against_cuda known random"
)
# Only the two tools run side by side: more processes spend their time waiting for the card.
status=0
for run in "${runs[@]}"; do
    read -ra words <<<"$run"
    declare -A report_of=()
    for tool in memcheck racecheck; do
        report=$reports/$tool-${words[0]}-${words[-1]}.log
        # StarPU probes the card with calls that may fail.
        "${@:2}" compute-sanitizer --tool $tool --report-api-errors no --error-exitcode 1 \
            "tests/${words[0]}/suite" --gpu "${words[@]:1}" &>"$report" &
        report_of[$!]=$report
    done
    for process in "${!report_of[@]}"; do
        if wait "$process"; then
            echo "clean: ${report_of[$process]}"
        else
            echo "FAILED ($?): ${report_of[$process]}"
            status=1
        fi
    done
done
exit $status
