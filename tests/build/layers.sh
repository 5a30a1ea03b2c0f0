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
expect_verdict 1 runtime/a.c '"../formats/text/source.h"'
expect_verdict 0 codelets/dense/a.cu '<cub/cub.cuh>'
expect_verdict 1 codelets/dense/a.c '"algorithms/direct/factor.h"'
expect_verdict 0 algorithms/direct/a.c '"codelets/dense/gemm.h"'
expect_verdict 1 algorithms/factors/a.c '"algorithms/direct/ladder.h"'
expect_verdict 1 algorithms/direct/a.c '<cuda_runtime.h>'
expect_verdict 1 algorithms/direct/a.c '"runtime/context.h"'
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

expect_verdict 1 algorithms/paths/a.c '"formats/text/output.h"'
expect_verdict 0 formats/graph/a.c '"algorithms/paths/query.h"'
expect_verdict 0 algorithms/caller/a.c '"algorithms/caller/views.h"'
expect_verdict 1 algorithms/caller/a.c '"algorithms/graph/graph.h"'
expect_verdict 1 algorithms/caller/a.c '"formats/text/output.h"'

expect_verdict 0 algorithms/symbolic/a.c '"algorithms/dissection/dissection.h"'
for header in algorithms/fronts/plan.h algorithms/direct/factor.h codelets/factor/dense.h formats/growth.h; do
    expect_verdict 1 algorithms/symbolic/a.c "\"$header\""
done
expect_verdict 0 algorithms/fronts/a.c '"algorithms/symbolic/supernodes.h"'
expect_verdict 0 algorithms/fronts/a.c '"codelets/fronts/tile.h"'
for header in algorithms/direct/factor.h codelets/factor/dense.h coppice/cholesky.h formats/growth.h; do
    expect_verdict 1 algorithms/fronts/a.c "<$header>"
done
expect_verdict 0 codelets/factor/a.c '"codelets/fronts/tile.h"'
expect_verdict 1 codelets/fronts/a.c '"codelets/factor/dense.h"'
expect_verdict 0 codelets/verdict/a.c '"codelets/sparse/product.h"'
expect_verdict 1 codelets/sparse/a.c '"codelets/verdict/sizes.h"'
expect_verdict 1 codelets/verdict/a.c '"codelets/fronts/tile.h"'
expect_verdict 0 codelets/factor/solve/a.c '"codelets/factor/tile/dense.h"'
expect_verdict 1 codelets/factor/solve/a.c '"codelets/sparse/product.h"'

# No header is in a circle here, but the source of one is.
for room in algorithms/ring formats/ring; do
    mkdir -p "$room"
    echo "#include \"$room/a.h\"" | tee "$room/a.c" >"$room/b.h"
    echo "#include \"$room/b.h\"" >"$room/c.h"
    expect_status 0 "$source_dir/.ci/layers" "$room"/*
    echo "#include \"$room/c.h\"" >"$room/a.cu"
    expect_status 1 "$source_dir/.ci/layers" "$room"/*
    expect_in err "$room/b"
done

mkdir -p codelets/full/inner tests/full
touch codelets/full/{1..16}.{c,h} codelets/full/inner/a.c tests/full/{1..33}.c
expect_status 0 "$source_dir/.ci/layers" codelets/full/1.c tests/full/1.c
touch codelets/full/1.cu
expect_status 1 "$source_dir/.ci/layers" codelets/full/1.c
expect_in err "codelets/full has 33 files"
