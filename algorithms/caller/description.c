#include "algorithms/caller/description.h"

#include "codelets/array/copy.h"
#include "runtime/status.h"

coppice_status check_index_form(int bits, int base)
{
    if ((bits != 32 && bits != 64) || (unsigned)base > 1) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "index_bits is %d and index_base %d; they are 32 or 64, and 0 or 1", bits,
                    base);
    }
    return COPPICE_OK;
}

coppice_status check_scalar(const char *name, coppice_scalar given, int width)
{
    if (given == scalar_of_width(width)) {
        return COPPICE_OK;
    }
    return FAIL(COPPICE_INVALID_ARGUMENT, "%s has %s values, where %s ones are needed", name,
                given == COPPICE_REAL      ? "real"
                : given == COPPICE_COMPLEX ? "complex"
                                           : "unknown",
                width == 1 ? "real" : "complex");
}

coppice_status read_description(const coppice_sparse *given, coppice_sparse *described)
{
    TRY(read_sized(described, sizeof *described, given, "coppice_sparse"));
    coppice_sparse *a = described;
    a->index_bits = a->index_bits == 0 ? 32 : a->index_bits;
    if ((unsigned)a->format > COPPICE_CSC || (unsigned)a->storage > COPPICE_EITHER_TRIANGLE ||
        (unsigned)a->memory > COPPICE_DEVICE || (unsigned)a->access > COPPICE_BORROW ||
        (unsigned)a->scalar > COPPICE_COMPLEX) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the format, storage, memory, access or scalar is unknown");
    }
    TRY(check_index_form(a->index_bits, a->index_base));
    if (a->rows < 0 || a->columns < 0 || a->entries < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix has a negative size");
    }
    int most = MOST_ROWS / width_of_scalar(a->scalar);
    if (a->rows > most || a->columns > most) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the matrix is %lld x %lld; the limit is %d rows and as many columns",
                    (long long)a->rows, (long long)a->columns, most);
    }
    if (a->storage != COPPICE_GENERAL && a->rows != a->columns) {
        return FAIL(COPPICE_NOT_SQUARE,
                    "a matrix of %lld x %lld is not square, so it cannot be symmetric",
                    (long long)a->rows, (long long)a->columns);
    }
    int64_t lines = a->format == COPPICE_CSC ? a->columns : a->rows;
    a->count = a->count == 0 ? lines - a->first : a->count;
    if (a->format != COPPICE_TRIPLETS &&
        (a->first < 0 || a->count < 0 || a->first > lines - a->count)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "first and count, %lld and %lld, do not fit in %lld",
                    (long long)a->first, (long long)a->count, (long long)lines);
    }
    return COPPICE_OK;
}

coppice_status indices_on_host(const coppice_sparse *a, const void *indices, int64_t count,
                               arena *memory, const void **on_host)
{
    TRY(accept_caller_array(indices, a->memory, a->stream));
    *on_host = indices;
    if (a->memory == COPPICE_HOST) {
        return COPPICE_OK;
    }
    void *copy = arena_allocate(memory, count, (size_t)a->index_bits / 8);
    *on_host = copy;
    return copy == NULL ? COPPICE_OUT_OF_MEMORY
                        : copy_now(copy, indices, a->memory, count * (a->index_bits / 8));
}

coppice_status check_offsets(const coppice_sparse *a, const void *offsets)
{
    int64_t previous = a->index_base;
    for (int64_t i = 0; i <= a->count; i++) {
        int64_t offset = integer_at(offsets, a->index_bits, i);
        if (offset < previous || (i == 0 && offset != previous) ||
            (i == a->count && offset - a->index_base != a->entries)) {
            return FAIL(
                COPPICE_INVALID_ARGUMENT,
                "offset %lld is %lld; the offsets must rise from %d to %lld, for %lld entries",
                (long long)i, (long long)offset, a->index_base,
                (long long)(a->entries + a->index_base), (long long)a->entries);
        }
        previous = offset;
    }
    return COPPICE_OK;
}
