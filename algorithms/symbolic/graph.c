#include "algorithms/symbolic/graph.h"

#include "codelets/hashes.h"
#include "codelets/integers.h"
#include "runtime/ranks/leads.h"
#include "runtime/tasks/loop.h"
#include "runtime/tasks/pages.h"

#include <string.h>

typedef struct block_finder {
    const fixed_pattern *real_form;
    lists blocks;
} block_finder;

static coppice_status list_blocks(void *object, portion part)
{
    const block_finder f = *(const block_finder *)object;
    for (int64_t i = part.first; i < part.end; i++) {
        const int64_t *range = &f.real_form->offsets[2 * i];
        for (int64_t e = range[0], at = e / 4; e < range[1]; e += 2) {
            f.blocks.items[at++] = f.real_form->columns[e] / 2;
        }
        f.blocks.starts[i + 1] = range[2] / 4;
    }
    return COPPICE_OK;
}

/* A real pattern lends its arrays. */
static coppice_status find_own_rows(const fixed_pattern *fixed, arena *memory, lists *own)
{
    static const host_loop listing = HOST_LOOP("list complex entries", list_blocks);
    *own = (lists){(int32_t)fixed->local_rows / fixed->shape.width, fixed->offsets, fixed->columns,
                   .context = fixed->home.context};
    if (fixed->shape.width == 1) {
        return COPPICE_OK;
    }
    int64_t count = fixed->offsets[fixed->local_rows] / 4;
    own->starts = NEW(memory, int64_t, own->count + 1L);
    own->items = NEW_UNSET(memory, int32_t, count);
    return agree(own->context,
                 memory->failed
                     ? COPPICE_OUT_OF_MEMORY
                     : run_loop(own->context, &listing, &(block_finder){fixed, *own}, own->count,
                                loop_grain(own->context, own->count, count)));
}

/* Parts lie in rank order, so what several ranks send is in the order of the rows. */
static coppice_status gather_rows(const fixed_pattern *fixed, arena *memory, lists *rows)
{
    coppice_context *context = fixed->home.context;
    int32_t n = is_lead(context) ? (int32_t)fixed->shape.rows / fixed->shape.width : 0;
    TRY(find_own_rows(fixed, memory, rows));
    if (lowest_of_all(context, rows->count == n)) {
        return COPPICE_OK;
    }
    lists own = *rows;
    int64_t *starts = NEW(memory, int64_t, (int64_t)n + 1);
    int32_t *lengths = NEW(memory, int32_t, own.count);
    for (int32_t i = 0; i < own.count && lengths != NULL; i++) {
        lengths[i] = (int32_t)list_length(own, i);
    }
    parcels all_lengths;
    parcels all_columns;
    TRY(exchange_with_leads(context, lengths == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, lengths,
                            own.count, sizeof *lengths, memory, &all_lengths));
    TRY(exchange_with_leads(context, COPPICE_OK, own.items, own.starts[own.count],
                            sizeof *own.items, memory, &all_columns));
    for (int32_t i = 0; i < n; i++) {
        starts[i + 1] = starts[i] + ((int32_t *)all_lengths.elements)[i];
    }
    *rows = (lists){n, starts, all_columns.elements, .context = context};
    return COPPICE_OK;
}

/* A sum of hashes in which mirror images cancel. */
typedef struct balance {
    lists rows;
    atomic_ullong sum;
} balance;

static coppice_status weigh_triangles(void *object, portion part)
{
    balance *scales = object;
    lists rows = scales->rows;
    uint64_t sum = 0;
    for (int64_t i = part.first; i < part.end; i++) {
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1]; e++) {
            int64_t j = rows.items[e];
            sum += hash_of_place(smaller(i, j), larger(i, j)) * (uint64_t)((i < j) - (j < i));
        }
    }
    scales->sum += sum;
    return COPPICE_OK;
}

static coppice_status test_symmetry(lists rows, bool *is_symmetric)
{
    static const host_loop weighing = HOST_LOOP("weigh triangles", weigh_triangles);
    balance scales = {.rows = rows};
    TRY(run_loop(rows.context, &weighing, &scales, rows.count, grain_of_rows(rows)));
    *is_symmetric = scales.sum == 0;
    return COPPICE_OK;
}

/* Counts on the first pass, while the items are NULL, and places on the second. */
static void deal_edges(lists rows, lists graph)
{
    for (int32_t i = 0; i < rows.count; i++) {
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1] && rows.items[e] < i; e++) {
            int32_t j = rows.items[e];
            int64_t in_i = graph.starts[i + 1]++;
            int64_t in_j = graph.starts[j + 1]++;
            if (graph.items != NULL) {
                graph.items[in_i] = j;
                graph.items[in_j] = i;
            }
        }
    }
}

/* A pattern that is not symmetric is rebuilt from its lower triangle: entries above the diagonal
 * that have no mirror image are dropped, not mirrored. */
static coppice_status make_symmetric(lists *rows, arena *memory)
{
    lists stored = *rows;
    bool is_symmetric = false;
    TRY(test_symmetry(stored, &is_symmetric));
    if (is_symmetric) {
        return COPPICE_OK;
    }
    rows->items = NULL;
    rows->starts = NEW(memory, int64_t, (int64_t)rows->count + 1);
    if (rows->starts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    deal_edges(stored, *rows);
    rows->items = NEW_UNSET(memory, int32_t, counts_to_cursors(rows->starts, rows->count));
    if (rows->items == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    deal_edges(stored, *rows);
    return COPPICE_OK;
}

coppice_status gather_pattern(const fixed_pattern *fixed, arena *memory, whole_pattern *pattern)
{
    *pattern = (whole_pattern){.mirrors_may_differ = fixed->shape.storage == COPPICE_GENERAL,
                               .is_complex = fixed->shape.width == 2};
    TRY(gather_rows(fixed, memory, &pattern->stored));
    pattern->symmetric = pattern->stored;
    return pattern->mirrors_may_differ
               ? agree(fixed->home.context, make_symmetric(&pattern->symmetric, memory))
               : COPPICE_OK;
}

typedef struct uniter {
    const whole_pattern *pattern;
    lists columns; /* of the moved rows */
    lists united;  /* its items are NULL while they are counted */
} uniter;

static void list_columns(const whole_pattern *pattern, lists columns)
{
    lists rows = pattern->stored;
    for (int64_t e = 0; e < rows.starts[rows.count]; e++) {
        columns.starts[rows.items[e] + 1]++;
    }
    counts_to_cursors(columns.starts, rows.count);
    for (int32_t i = 0; i < rows.count; i++) {
        const int64_t *range = &rows.starts[stored_row(pattern, i)];
        for (int64_t e = range[0], end = range[1]; e < end; e++) {
            columns.items[columns.starts[rows.items[e] + 1]++] = i;
        }
    }
}

static coppice_status unite_lists(void *object, portion part)
{
    const uniter u = *(const uniter *)object;
    lists rows = u.pattern->stored;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        const int64_t *range = &rows.starts[stored_row(u.pattern, i)];
        int64_t at = u.united.starts[i + 1];
        for (int64_t e = range[0], f = u.columns.starts[i];
             e < range[1] || f < u.columns.starts[i + 1]; at++) {
            int32_t in_row = e < range[1] ? rows.items[e] : INT32_MAX;
            int32_t in_column = f < u.columns.starts[i + 1] ? u.columns.items[f] : INT32_MAX;
            if (u.united.items != NULL) {
                u.united.items[at] = (int32_t)smaller(in_row, in_column);
            }
            e += in_row <= in_column;
            f += in_column <= in_row;
        }
        u.united.starts[i + 1] = at;
    }
    return COPPICE_OK;
}

static coppice_status add_mirror_images(whole_pattern *pattern, arena *memory, arena *temporary)
{
    static const host_loop uniting = HOST_LOOP("unite rows and columns", unite_lists);
    lists rows = pattern->stored;
    uniter u = {pattern,
                {rows.count, NEW(temporary, int64_t, rows.count + 1L),
                 .items = NEW_UNSET(temporary, int32_t, rows.starts[rows.count])},
                {rows.count, NEW(memory, int64_t, rows.count + 1L), .context = rows.context}};
    if (temporary->failed || memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    list_columns(pattern, u.columns);
    TRY(run_loop(rows.context, &uniting, &u, rows.count, grain_of_rows(rows)));
    u.united.items = NEW_UNSET(memory, int32_t, counts_to_cursors(u.united.starts, rows.count));
    pattern->symmetric = u.united;
    return memory->failed ? COPPICE_OUT_OF_MEMORY
                          : run_loop(rows.context, &uniting, &u, rows.count, grain_of_rows(rows));
}

coppice_status move_rows(whole_pattern *pattern, const int32_t *row_of, arena *memory)
{
    bool is_symmetric = false;
    pattern->row_of = row_of;
    pattern->symmetric = pattern->stored;
    TRY(row_of == NULL ? test_symmetry(pattern->stored, &is_symmetric) : COPPICE_OK);
    arena temporary = {0};
    coppice_status status =
        is_symmetric ? COPPICE_OK : add_mirror_images(pattern, memory, &temporary);
    arena_release(&temporary);
    return status;
}

coppice_status gather_unsymmetric(const fixed_pattern *fixed, arena *memory, whole_pattern *pattern)
{
    *pattern = (whole_pattern){.is_complex = fixed->shape.width == 2, .is_unsymmetric = true};
    TRY(gather_rows(fixed, memory, &pattern->stored));
    return agree(fixed->home.context, move_rows(pattern, NULL, memory));
}

typedef struct diagonal_filter {
    lists rows;
    lists graph;
    int32_t *before; /* by row: its entries before the diagonal one, or NO_SOURCE */
    int64_t *kept;   /* by portion, from 1: its other entries, then those before it */
} diagonal_filter;

static coppice_status find_diagonal(void *object, portion part)
{
    const diagonal_filter *f = object;
    int64_t kept = f->rows.starts[part.end] - f->rows.starts[part.first];
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t e = find_item(f->rows, i, i);
        f->before[i] = e != NO_SOURCE ? (int32_t)(e - f->rows.starts[i]) : NO_SOURCE;
        kept -= e != NO_SOURCE;
    }
    f->kept[part.number + 1] = kept;
    return COPPICE_OK;
}

/* Copies the runs between one diagonal entry and the next. */
static coppice_status drop_diagonal(void *object, portion part)
{
    const diagonal_filter *f = object;
    lists rows = f->rows;
    int64_t from = rows.starts[part.first];
    int64_t dropped = from - f->kept[part.number + 1];
    for (int64_t i = part.first; i <= part.end; i++) {
        if (i == part.end || f->before[i] != NO_SOURCE) {
            int64_t end = rows.starts[i] + (i < part.end ? f->before[i] : 0);
            memcpy(f->graph.items + from - dropped, rows.items + from,
                   (size_t)(end - from) * sizeof *rows.items);
            from = end + 1;
            dropped++;
        }
        if (i < part.end) {
            f->graph.starts[i + 1] = rows.starts[i + 1] - dropped;
        }
    }
    return COPPICE_OK;
}

coppice_status graph_of_pattern(lists rows, arena *memory, lists *graph)
{
    static const host_loop finding = HOST_LOOP("find diagonal", find_diagonal);
    static const host_loop dropping = HOST_LOOP("drop diagonal", drop_diagonal);
    int64_t grain = grain_of_rows(rows);
    int64_t portions = divide_up(rows.count, grain);
    *graph = (lists){rows.count, NEW_UNSET(memory, int64_t, rows.count + 1L),
                     NEW_UNSET(memory, int32_t, rows.starts[rows.count]), .context = rows.context};
    diagonal_filter f = {rows, *graph, NEW_UNSET(memory, int32_t, rows.count),
                         NEW(memory, int64_t, portions + 1)};
    TRY(CLAIM_PAGES(rows.context, memory));
    TRY(run_loop(rows.context, &finding, &f, rows.count, grain));
    counts_to_cursors(f.kept, portions);
    graph->starts[0] = 0;
    return run_loop(rows.context, &dropping, &f, rows.count, grain);
}
