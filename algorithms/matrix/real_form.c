/* The task has no CUDA form: the route of the values is planned from its result, on the host. */
#include "algorithms/matrix/real_form.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/tasks/loop.h"

typedef struct spreader {
    const int64_t *offsets;
    const int32_t *columns;
    entry_sources from;
    coppice_matrix *matrix;
    entry_sources to;
} spreader;

static int64_t first_source(const spreader *s, int64_t e)
{
    return s->from.runs != NULL ? s->from.runs[e] : e;
}

/* For element (row, column) of a block. */
static int64_t source_in_block(int64_t given, int row, int column)
{
    bool is_negated = (given % 2 != 0) != (row < column);
    return given / 2 * REAL_FORM_SOURCES + (row == column ? 0 : 1 + is_negated);
}

static coppice_status spread_rows(void *object, portion part)
{
    const spreader s = *(const spreader *)object;
    int32_t *columns = s.matrix->columns;
    int64_t next = 4 * s.offsets[2 * part.first];
    int64_t source = 4 * first_source(&s, s.offsets[2 * part.first]);
    for (int64_t i = 2 * part.first; i < 2 * part.end; i++) {
        const int64_t *range = &s.offsets[i - i % 2];
        for (int64_t k = 2 * range[0]; k < 2 * range[1]; k++) {
            columns[next++] = s.columns[k / 2] + (int32_t)(k % 2);
            for (int64_t t = first_source(&s, k / 2); t < first_source(&s, k / 2 + 1); t++) {
                put_integer(s.to.sources, s.to.bits, source++,
                            source_in_block(integer_at(s.from.sources, s.from.bits, t),
                                            (int)(i % 2), (int)(k % 2)));
            }
            if (s.to.runs != NULL) {
                s.to.runs[next] = source;
            }
        }
        s.matrix->offsets[i + 1] = next;
    }
    return COPPICE_OK;
}

coppice_status spread_blocks(coppice_matrix *matrix, arena *memory, entry_sources *sums)
{
    static const host_loop spreading = HOST_LOOP("spread blocks", spread_rows);
    coppice_context *context = matrix->home.context;
    spreader s = {matrix->offsets, matrix->columns, *sums, .matrix = matrix};
    int64_t rows = matrix->local_rows / 2;
    int64_t count = s.offsets[matrix->local_rows];
    arena *lasting = &matrix->host_pattern->memory;
    arena before = *lasting;
    *lasting = (arena){0};
    matrix->offsets = NEW(lasting, int64_t, matrix->local_rows + 1);
    matrix->columns = NEW_UNSET(lasting, int32_t, 4 * count);
    s.to.runs = sums->runs != NULL ? NEW(memory, int64_t, 4 * count + 1) : NULL;
    s.to.sources =
        arena_allocate_unset(memory, 4 * first_source(&s, count), (size_t)sums->bits / 8);
    s.to.bits = sums->bits;
    coppice_status status =
        lasting->failed || memory->failed
            ? COPPICE_OUT_OF_MEMORY
            : run_loop(context, &spreading, &s, rows, loop_grain(context, rows, 4 * count));
    arena_release(&before);
    *sums = s.to;
    return status;
}

static void put_index(const coppice_csr *room, void *indices, int64_t at, int64_t index)
{
    put_integer(indices, room->index_bits, at, index + room->index_base);
}

static coppice_status copy_out(const coppice_csr *room, void *to, const void *from, int64_t bytes)
{
    return to != NULL && bytes > 0 ? copy_now(to, from, room->memory, bytes) : COPPICE_OK;
}

static coppice_status write_through(coppice_matrix *matrix, const coppice_csr *room, arena *memory)
{
    int64_t rows = matrix->local_rows / 2;
    int64_t count = local_entries(matrix) / 4;
    int64_t index_bytes = room->index_bits / 8;
    char *offsets = NEW(memory, char, (rows + 1) * index_bytes);
    char *columns = NEW(memory, char, count *index_bytes);
    double *values = NEW(memory, double, 4 * count);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    submit_values_out(matrix, room->values != NULL ? values : NULL, COPPICE_HOST);
    wait_for_tasks(matrix->home.context);
    /* In place: the upper row of each block is a and -b, and the blocks of a row start at 4 k. */
    for (int64_t i = 0, k = 0; i <= rows; i++) {
        put_index(room, offsets, i, k);
        for (int64_t e = 4 * k; i < rows && e < matrix->offsets[2 * i + 1]; e += 2, k++) {
            put_index(room, columns, k, matrix->columns[e] / 2);
            values[2 * k] = values[e];
            values[2 * k + 1] = -values[e + 1];
        }
    }
    TRY(copy_out(room, room->offsets, offsets, rows > 0 ? (rows + 1) * index_bytes : 0));
    TRY(copy_out(room, room->columns, columns, count * index_bytes));
    return copy_out(room, room->values, values, array_bytes(count, 2));
}

coppice_status write_complex_rows(coppice_matrix *matrix, const coppice_csr *room)
{
    arena memory = {0};
    coppice_status status = write_through(matrix, room, &memory);
    arena_release(&memory);
    return status;
}
