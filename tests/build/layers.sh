#!/usr/bin/env bash
# The check of layers refuses what it should, and only that.
source "$(dirname "$0")/common.sh"

[[ -f $source_dir/.ci/layers ]] || skip "not a checkout"

# expect_verdict STATUS FILE HEADER
expect_verdict() {
    mkdir -p "${2%/*}"
    echo "#include $3" >"$2"
    expect_status "$1" "$source_dir/.ci/layers" "$2"
}

expect_verdict 0 runtime/a.c '<starpu.h>'
expect_verdict 1 runtime/a.c '"codelets/dense/gemm.h"'
expect_verdict 1 runtime/a.c '"../formats/reader.h"'
expect_verdict 0 codelets/dense/a.cu '<cub/cub.cuh>'
expect_verdict 1 codelets/dense/a.c '"algorithms/cholesky/factor.h"'
expect_verdict 0 algorithms/cholesky/a.c '"codelets/dense/gemm.h"'
expect_verdict 1 algorithms/cholesky/a.c '<cuda_runtime.h>'
expect_verdict 1 algorithms/cholesky/a.c '"runtime/context.h"'
expect_verdict 1 codelets/dense/a.c '<starpu.h>'
expect_verdict 0 codelets/dense/a.c '"codelets/dense/gemm.h"'
expect_verdict 0 codelets/dense/a.c '"codelets/array/copy.h"'
expect_verdict 1 codelets/dense/a.c '"codelets/forest/edge.h"'
expect_verdict 1 examples/a.c '"runtime/tasks/task.h"'
expect_verdict 1 formats/a.c '<mpi.h>'
expect_verdict 0 drivers/main.c '<mpi.h>'
expect_verdict 1 drivers/main.c '<starpu.h>'
expect_verdict 1 drivers/solve.c '<mpi.h>'
expect_verdict 1 drivers/solve.c '"runtime/status.h"'
expect_verdict 0 include/coppice/mpi.h '<mpi.h>'
expect_verdict 1 include/coppice/context.h '<mpi.h>'
expect_verdict 0 tests/runtime/a.c '<starpu.h>'
