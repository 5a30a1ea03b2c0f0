#!/usr/bin/env bash
# Usage: compute-sanitizer.sh BUILD [COMMAND...]
# Run GPU tests that reach every kernel under memcheck and racecheck, and leave the reports in
# BUILD/Testing/sanitizer. A COMMAND, such as "timeout 600", goes before each run. $ONLY, a regular
# expression, selects runs.
set -euo pipefail
cd "$1"
before=("${@:2}")
reports=Testing/sanitizer
mkdir -p $reports

# The GPUs presented, the budget of each in MiB, the family, and its suite's arguments. Some kernels
# run only between GPUs, and short chains have three tiles a side only under a small budget.
runs=(
    "1 4000 cg --only what_has_no* cg"
    "1 4000 cg --draws 1 --only any_magnitude* cg"
    "1 32 chain --only chains_of_many* random"
    "3 2000 cholesky --draws 3 random"
    "1 4000 cholesky --only DENSE_700* cpu_against_cuda"
    "1 4000 cholesky --only SOLID_12_tile_0* cpu_against_cuda"
    "1 4000 cholesky device_arrays"
    "1 4000 cholesky --only free_springs* singular"
    "3 2000 cholesky --only every_layout* ill_conditioned"
    "3 2000 cholesky --only a_loose_component* separate_parts"
    "1 4000 cholesky --only thousands* separate_parts"
    "1 4000 cholesky --only a_point_at_rest* ill_conditioned"
    "1 4000 cholesky --only nearly_symmetric* unusual_systems"
    "1 4000 cholesky --only faults_are_found* bad_matrices"
    "1 4000 complex --only definite* cpu_against_cuda"
    "1 4000 complex --only hermitian* cpu_against_cuda"
    "1 4000 complex --only symmetric* cpu_against_cuda"
    "1 4000 complex --only general* cpu_against_cuda"
    "3 2000 complex --draws 12 random"
    "1 4000 complex --draws 3 arrays methods"
    "3 2000 forest --draws 7 --only drawn* random"
    "1 4000 graph --draws 7 building delivery generators"
    "1 4000 indefinite --only *DENSE* cpu_against_cuda"
    "1 4000 indefinite --only *MESH* cpu_against_cuda"
    "1 4000 indefinite --only PERTURBED* cpu_against_cuda"
    "3 2000 indefinite --only SINGULAR* cpu_against_cuda"
    "1 4000 indefinite --only gmres* methods"
    "1 4000 indefinite --only cholesky_refuses* methods"
    "1 4000 indefinite --only a_false_claim* methods"
    "1 4000 indefinite --only a_tie_that_comes* loose_ties"
    "3 2000 indefinite --draws 13 random"
    "1 4000 loadflow --draws 12 interface random"
    "1 4000 paths --draws 7 cpu_against_cuda"
    "3 2000 paths --draws 7 --only drawn* random"
    "1 4000 spmv --only *every_height products"
    "3 2000 spmv --only bands* products"
    "1 4000 spmv --only a_few_columns* products"
    "1 4000 spmv conversion"
    "3 2000 tasks --only reductions* programs"
    "3 2000 traversal --draws 7 --only drawn* random"
    "3 2000 traversal --only one_direction* known"
    "1 4000 traversal --draws 1 --only two_way* random"
    "1 4000 unsymmetric --only *DENSE* cpu_against_cuda"
    "1 4000 unsymmetric --only *MESH* cpu_against_cuda"
    "1 4000 unsymmetric --only PERTURBED* cpu_against_cuda"
    "3 2000 unsymmetric --only SINGULAR* cpu_against_cuda"
    "1 4000 unsymmetric --only auto_goes* methods"
    "3 2000 unsymmetric --only every_method* methods"
    "3 2000 unsymmetric --draws 15 random"
)

check() {
    local tool=$1 gpus=$2 budget=$3 family=$4 preload=()
    shift 4
    if ((gpus > 1)); then
        preload=(--preload-library "$PWD/tests/support/.libs/presented_gpus.so")
        export COPPICE_PRESENTED_GPUS=$gpus
    fi
    export STARPU_NCPU=1 STARPU_LIMIT_CUDA_MEM=$budget
    # StarPU probes the card with calls that may fail.
    "${before[@]}" compute-sanitizer --tool "$tool" --report-api-errors no --error-exitcode 1 \
        "${preload[@]}" "tests/$family/suite" --gpu "$@"
}

# Only the two tools run side by side: more processes spend their time waiting for the card.
status=0
for number in "${!runs[@]}"; do
    [[ ${runs[number]} =~ ${ONLY:-.} ]] || continue
    read -ra words <<<"${runs[number]}"
    declare -A report_of=()
    for tool in memcheck racecheck; do
        report=$reports/$number-${words[2]}-$tool.log
        check $tool "${words[@]}" &>"$report" &
        report_of[$!]=$report
    done
    for process in "${!report_of[@]}"; do
        report=${report_of[$process]}
        # A pattern that matches no test would pass.
        if wait "$process" && grep -q '^\[ *OK \]' "$report"; then
            echo "clean, at $SECONDS s: $report"
        else
            echo "FAILED, at $SECONDS s: $report"
            grep -v '^\[ *\(RUN\|OK\) *\]' "$report" | head -n 40 || true
            status=1
        fi
    done
done
exit $status
