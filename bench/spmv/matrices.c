#include "bench/spmv/matrices.h"

#include "tests/support/draw.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_ROWS = 1024, HUB_ROWS = 8, NEARBY = 20000 };

typedef struct recipe {
    int64_t size;
    int64_t parameter;
    int64_t order;
    host_rows mesh;
} recipe;

typedef struct column_list {
    int32_t *columns;
    int64_t count;
    int64_t capacity;
} column_list;

static void put(column_list *list, int64_t column)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4096;
        list->columns = reallocarray(list->columns, (size_t)list->capacity, sizeof(int32_t));
        if (list->columns == NULL) {
            job_abort("out of memory for a matrix");
        }
    }
    list->columns[list->count++] = (int32_t)column;
}

static void put_star(const recipe *of, int64_t row, column_list *list)
{
    put(list, row);
    for (int64_t stride = 1; stride < of->order; stride *= of->size) {
        if (row / stride % of->size > 0) {
            put(list, row - stride);
        }
        if (row / stride % of->size < of->size - 1) {
            put(list, row + stride);
        }
    }
}

static void put_box(const recipe *of, int64_t row, column_list *list)
{
    int64_t n = of->size;
    int64_t unknowns = of->order / (n * n * n);
    int64_t point = row / unknowns;
    for (int d = 0; d < 27; d++) {
        int64_t i = point % n + d % 3 - 1;
        int64_t j = point / n % n + d / 3 % 3 - 1;
        int64_t k = point / n / n + d / 9 - 1;
        for (int u = 0; u < unknowns && i >= 0 && j >= 0 && k >= 0 && i < n && j < n && k < n;
             u++) {
            put(list, ((k * n + j) * n + i) * unknowns + u);
        }
    }
}

static void put_bordered(const recipe *of, int64_t row, column_list *list)
{
    put_star(of, row, list);
    put(list, of->order - 1 - row % HUB_ROWS);
    for (int64_t c = of->order - 1 - row; row >= of->order - HUB_ROWS && c < of->order;
         c += HUB_ROWS) {
        put(list, c);
    }
}

static void put_band(const recipe *of, int64_t row, column_list *list)
{
    for (int64_t k = 0; k < of->parameter; k++) {
        int64_t column = row + k - of->parameter / 2;
        if (column >= 0 && column < of->order) {
            put(list, column);
        }
    }
}

static void put_near(const recipe *of, int64_t row, int64_t count, int reach, dice *random,
                     column_list *list)
{
    for (int64_t k = 0; k < count; k++) {
        put(list, (row + draw_below(random, reach) + (of->order - 1) * (reach / 2)) % of->order);
    }
}

static void put_scattered(const recipe *of, int64_t row, column_list *list)
{
    put_near(of, row, of->parameter, NEARBY, &(dice){(uint64_t)row << 24U}, list);
}

static void put_uneven(const recipe *of, int64_t row, column_list *list)
{
    dice random = {(uint64_t)row << 24U};
    int count = 1 + draw_below(&random, 2 * (int)of->parameter - 1);
    put_near(of, row, count, 16 * (int)of->parameter, &random, list);
}

static void put_pareto(const recipe *of, int64_t row, column_list *list)
{
    dice random = {(uint64_t)row << 24U};
    int count =
        (int)((double)of->parameter / 3 * pow(draw_between(&random, 1e-7, 1), -2.0 / 3) + 0.5);
    put_near(of, row, count, 200 + 16 * count, &random, list);
}

static void put_random(const recipe *of, int64_t row, column_list *list)
{
    put_near(of, row, of->parameter, (int)of->order, &(dice){(uint64_t)row << 24U}, list);
}

/* Given a row's bit, the column's is 1 with the odds of the two quadrants of 0.57, 0.19, 0.19 and
 * 0.05 in that half. */
static void put_rmat(const recipe *of, int64_t row, column_list *list)
{
    dice random = {(uint64_t)row << 24U};
    int ones = __builtin_popcountll((uint64_t)row);
    double expected = (double)(of->parameter * of->order) * pow(0.24, ones) *
                      pow(0.76, (double)(of->size - ones));
    for (int count = (int)(expected + draw_between(&random, 0, 1)); count > 0; count--) {
        int64_t column = 0;
        uint64_t bits = 0;
        for (int level = 0; level < of->size; level++) {
            bits = level % 4 == 0 ? draw_bits(&random) : bits >> 16U;
            uint64_t odds = row >> level & 1 ? 65536 * 5 / 24 : 65536 * 19 / 76;
            column |= (int64_t)(bits % 65536 < odds) << level;
        }
        put(list, column);
    }
}

static int64_t shuffled(const recipe *of, int64_t id)
{
    for (int round = 0; round < 3; round++) {
        id = (id * 0x2545f491 + 12345) % of->order;
        id ^= id >> (of->size + 1) / 2;
    }
    return id;
}

static void put_shuffled_rmat(const recipe *of, int64_t row, column_list *list)
{
    int64_t first = list->count;
    put_rmat(of, shuffled(of, row), list);
    for (int64_t e = first; e < list->count; e++) {
        list->columns[e] = (int32_t)shuffled(of, list->columns[e]);
    }
}

static void put_mesh(const recipe *of, int64_t row, column_list *list)
{
    int64_t point = row / of->parameter;
    int64_t vertex = point % of->mesh.order;
    for (int32_t e = of->mesh.offsets[vertex]; e < of->mesh.offsets[vertex + 1]; e++) {
        for (int u = 0; u < of->parameter; u++) {
            put(list, (point - vertex + of->mesh.columns[e]) * of->parameter + u);
        }
    }
}

enum { DOUBLING = -1, MESH = -2 };

typedef struct matrix_kind {
    const char *name;
    const char *help;
    void (*put_row)(const recipe *of, int64_t row, column_list *list);
    int dimensions; /* the order is the size to this power, or as DOUBLING or MESH say */
    int unknowns;
    double diagonal; /* with -1 elsewhere; 0 for drawn values */
} matrix_kind;

static const matrix_kind kinds[] = {
    {"poisson2d", "N  the 5-point stencil", put_star, 2, 1, 4},
    {"poisson3d", "N  the 7-point stencil", put_star, 3, 1, 6},
    {"box3d", "N  the 27-point stencil", put_box, 3, 1, 27},
    {"solid3d", "N  the same with 3 unknowns a point", put_box, 3, 3, 81},
    {"bordered", "N  poisson2d with 8 long rows and columns", put_bordered, 2, 1, 0},
    {"band", "ROWS:K  K neighbouring diagonals", put_band, 1, 1, 0},
    {"scattered", "ROWS:K  K entries among the nearest 20,000 columns", put_scattered, 1, 1, 0},
    {"uneven", "ROWS:K  1 to 2K - 1 entries among the nearest 16K", put_uneven, 1, 1, 0},
    {"pareto", "ROWS:K  power-law lengths of mean K, near the diagonal", put_pareto, 1, 1, 0},
    {"random", "S:K  2^S rows of K entries anywhere", put_random, DOUBLING, 1, 0},
    {"rmat-ordered", "S:K  R-MAT with its ids as drawn", put_rmat, DOUBLING, 1, 0},
    {"rmat-shuffled", "S:K  the same with shuffled ids", put_shuffled_rmat, DOUBLING, 1, 0},
    {"copter2", "COPIES:U  that mesh, with U unknowns a vertex", put_mesh, MESH, 1, 0},
    {"mdual", "COPIES:U  likewise", put_mesh, MESH, 1, 0}};

enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

void print_matrix_kinds(void)
{
    for (int k = 0; k < KIND_COUNT; k++) {
        printf("  %s:%s\n", kinds[k].name, kinds[k].help);
    }
}

double element_of_x(int64_t index)
{
    return draw_between(&(dice){(uint64_t)index << 24U | 1U}, -1, 1);
}

static host_rows read_mesh(const char *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.graph", folder, name);
    coppice_sparse *lower = NULL;
    if (coppice_read_laplacian(path, &lower) != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
    host_rows mesh = {.order = (int32_t)lower->rows,
                      .offsets = job_allocate((size_t)lower->rows + 2, sizeof(int32_t)),
                      .columns = job_allocate(2 * (size_t)lower->entries, sizeof(int32_t))};
    const int32_t *ends[2] = {lower->row_index, lower->column_index};
    for (int64_t e = 0; e < 2 * lower->entries; e++) {
        mesh.offsets[ends[e % 2][e / 2] + 1]++;
    }
    for (int32_t v = 0; v < mesh.order; v++) {
        mesh.offsets[v + 2] += mesh.offsets[v + 1];
    }
    for (int64_t e = 0; e < 2 * lower->entries; e++) {
        mesh.columns[mesh.offsets[ends[e % 2][e / 2]]++] = ends[1 - e % 2][e / 2] - 1;
    }
    coppice_sparse_free(lower);
    return mesh;
}

static const matrix_kind *read_spec(const char *spec, const char *graph_folder, recipe *of)
{
    size_t length = strcspn(spec, ":");
    const matrix_kind *kind = kinds;
    while (kind < kinds + KIND_COUNT &&
           (strlen(kind->name) != length || strncmp(kind->name, spec, length) != 0)) {
        kind++;
    }
    char *end = (char *)spec + length;
    *of = (recipe){.size = *end == ':' ? strtol(end + 1, &end, 10) : 0};
    of->parameter = *end == ':' ? strtol(end + 1, &end, 10) : 1;
    if (kind == kinds + KIND_COUNT || *end != '\0' || of->size < 1 || of->parameter < 1) {
        job_abort("%s is no matrix: see --help", spec);
    }
    double order = kind->dimensions == DOUBLING
                       ? exp2((double)of->size)
                       : kind->unknowns * pow((double)of->size, kind->dimensions);
    if (kind->dimensions == MESH) {
        of->mesh = read_mesh(graph_folder, kind->name);
        order = (double)of->mesh.order * (double)of->size * (double)of->parameter;
    }
    if (order >= INT32_MAX) {
        job_abort("%s has too many rows", spec);
    }
    of->order = llround(order);
    return kind;
}

static int compare_columns(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Sorts the list from `first` on, and drops repeats there. */
static void tidy_row(column_list *list, int64_t first)
{
    int64_t end = list->count;
    if (end > first) {
        qsort(list->columns + first, (size_t)(end - first), sizeof(int32_t), compare_columns);
        list->count = first + 1;
    }
    for (int64_t e = first + 1; e < end; e++) {
        if (list->columns[e] != list->columns[list->count - 1]) {
            list->columns[list->count++] = list->columns[e];
        }
    }
}

static void fill_chunk(host_rows *rows, const matrix_kind *kind, int32_t first,
                       const column_list *list)
{
    for (int32_t i = first; i < first + CHUNK_ROWS && i < rows->count; i++) {
        dice random = {(uint64_t)(rows->first + i) << 24U | 2U};
        for (int32_t e = rows->offsets[i]; e < rows->offsets[i + 1]; e++) {
            rows->columns[e] = list->columns[e - rows->offsets[first]];
            rows->values[e] = kind->diagonal == 0                   ? draw_between(&random, -1, 1)
                              : rows->columns[e] == rows->first + i ? kind->diagonal
                                                                    : -1;
        }
    }
}

host_rows make_rows(const char *spec, const char *graph_folder)
{
    recipe of;
    const matrix_kind *kind = read_spec(spec, graph_folder, &of);
    host_rows rows = {(int32_t)of.order, .first = (int32_t)job_first_row(of.order, job_rank())};
    rows.count = (int32_t)job_first_row(of.order, job_rank() + 1) - rows.first;
    rows.offsets = job_allocate((size_t)rows.count + 1, sizeof(int32_t));
    int chunks = rows.count / CHUNK_ROWS + 1;
    column_list *lists = job_allocate((size_t)chunks, sizeof *lists);
#pragma omp parallel for schedule(dynamic)
    for (int c = 0; c < chunks; c++) {
        column_list list = {0};
        for (int32_t i = c * CHUNK_ROWS; i < (c + 1) * CHUNK_ROWS && i < rows.count; i++) {
            int64_t before = list.count;
            kind->put_row(&of, rows.first + i, &list);
            tidy_row(&list, before);
            rows.offsets[i + 1] = (int32_t)(list.count - before);
        }
        lists[c] = list;
    }
    for (int32_t i = 0; i < rows.count; i++) {
        if (__builtin_add_overflow(rows.offsets[i], rows.offsets[i + 1], &rows.offsets[i + 1])) {
            job_abort("%s has too many entries for 32-bit offsets", spec);
        }
    }
    rows.entries = rows.offsets[rows.count];
    rows.columns = job_allocate((size_t)rows.entries, sizeof(int32_t));
    rows.values = job_allocate((size_t)rows.entries, sizeof(double));
#pragma omp parallel for schedule(dynamic, 64)
    for (int c = 0; c < chunks; c++) {
        fill_chunk(&rows, kind, c * CHUNK_ROWS, &lists[c]);
        free(lists[c].columns);
    }
    free(lists);
    free_rows(&of.mesh);
    return rows;
}

void free_rows(host_rows *rows)
{
    free(rows->offsets);
    free(rows->columns);
    free(rows->values);
}
