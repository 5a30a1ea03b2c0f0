/* Such a file states neither its size nor what it is. So unless headings or --columns name its
 * columns, it is refused if it looks as much like a dense matrix or an edge list. */
#include "formats/matrix/triplet_table.h"

#include "codelets/integers.h"
#include "formats/matrix/symmetry.h"
#include "formats/table/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROW, COLUMN, VALUE, IMAGINARY, ROLES };
enum { PLAIN_CELLS = 3, PAIR_CELLS = 5, FREEDOMS = 100 };

static const char *const HEADINGS[ROLES] = {
    "i ii row rows irow row_i*", "j jj col cols column columns jcol icol col_i* column_i*",
    "v val vals value values data entry aij a_ij", "im imag imaginary* imag_*"};

typedef struct entry_table {
    table sheet;
    int cells, columns[PAIR_CELLS]; /* the last is that of the value */
    bool is_named;
    bool is_unsymmetric;
    value_list unknowns; /* two an entry, each as node * FREEDOMS + freedom */
    triplets *list;
    char reading[sizeof(((coppice_file_info *)NULL)->used)];
} entry_table;

static coppice_status refuse_columns(const table *sheet, int numeric)
{
    if (known_headings(sheet, &sheet->header) > 0) {
        return MALFORMED(sheet->input, "the headings do not name all of row, column and value; say "
                                       "with --columns which hold i, j and the value");
    }
    if (numeric == PLAIN_CELLS + 1) {
        return MALFORMED(
            sheet->input,
            "four columns may be a complex or a dense matrix, neither of which is read "
            "from a table; if one is to spare, say with --columns which hold i, j and the value");
    }
    return MALFORMED(sheet->input,
                     "not a matrix file; read are Matrix Market, under a banner such as "
                     "\"%%%%MatrixMarket matrix coordinate real general\", Harwell-Boeing, PETSc "
                     "binary, rows of i, j, value, and Abaqus's rows of node, freedom, node, "
                     "freedom, value; see also --columns");
}

/* Columns of numbers take, in their order, the roles that no heading has. */
static coppice_status choose_columns(entry_table *file)
{
    table *sheet = &file->sheet;
    file->cells = sheet->chosen_count;
    if (file->cells > 0) {
        file->is_named = true;
        memcpy(file->columns, sheet->chosen, (size_t)file->cells * sizeof(int));
        return file->cells == PLAIN_CELLS || file->cells == PAIR_CELLS
                   ? COPPICE_OK
                   : FAIL(COPPICE_INVALID_ARGUMENT, "--columns takes %s", sheet->form->columns);
    }
    int *columns = file->columns;
    TRY(table_find_columns(sheet, columns));
    if (columns[IMAGINARY] != NO_COLUMN) {
        return FAIL_AT(
            sheet->input, COPPICE_UNSUPPORTED,
            "complex values are not supported in a table; write the matrix as Matrix Market");
    }
    bool has_labels = sheet->header.count > 1 && table_heading(sheet, 0).length == 0;
    column_set spare =
        numeric_columns(sheet, sheet->first) & sheet->filled & ~(column_set)has_labels;
    int numeric = __builtin_popcountll(spare);
    file->is_named = columns[ROW] != NO_COLUMN && columns[COLUMN] != NO_COLUMN;
    file->cells = numeric == PAIR_CELLS && !file->is_named ? PAIR_CELLS : PLAIN_CELLS;
    if (file->cells == PAIR_CELLS) {
        columns[PAIR_CELLS - 1] = columns[VALUE];
        columns[0] = columns[1] = columns[2] = columns[3] = NO_COLUMN;
    }
    int lacking = 0;
    for (int k = 0; k < file->cells; k++) {
        lacking += columns[k] == NO_COLUMN;
        spare &= has_column(spare, columns[k]) ? ~((column_set)1 << columns[k]) : spare;
    }
    /* Before the indices, a column of another name may be a label. */
    bool leads = file->is_named && first_column(spare) < larger(columns[ROW], columns[COLUMN]);
    if (lacking > 0 && (leads || lacking != __builtin_popcountll(spare))) {
        return refuse_columns(sheet, numeric);
    }
    for (int k = 0; k < file->cells; k++) {
        if (columns[k] == NO_COLUMN) {
            sheet->is_used[columns[k] = first_column(spare)] = true;
            spare &= spare - 1;
        }
    }
    return COPPICE_OK;
}

/* Abaqus's keyword line, *MATRIX INPUT, passes for a title. */
static coppice_status heed_keywords(entry_table *file)
{
    const table *sheet = &file->sheet;
    for (const sampled_row *each = sheet->top; each < sheet->first; each++) {
        const char *text = each->split.text;
        for (const char *c = text; starts_with_word(text, "*matrix") && c < each->split.end; c++) {
            file->is_unsymmetric |= starts_with_word(c, "unsymmetric");
            if (starts_with_word(c, "scale")) {
                sheet->input->line_number = each->line;
                return FAIL_AT(sheet->input, COPPICE_UNSUPPORTED,
                               "a scale factor is not applied; scale the values, and remove it");
            }
        }
    }
    return COPPICE_OK;
}

static coppice_status take_whole(entry_table *file, int role, const char *what, int32_t least,
                                 int32_t most, int32_t *whole)
{
    double value = 0;
    TRY(table_number(&file->sheet, file->columns[role], &value));
    if (value < least || value > most || value != floor(value)) {
        return FAIL_AT(file->sheet.input,
                       value > INT32_MAX - 1 ? COPPICE_LIMIT_EXCEEDED : COPPICE_MALFORMED_INPUT,
                       "the %s %.15g is no whole number from %d to %d", what, value, least, most);
    }
    *whole = (int32_t)value;
    return COPPICE_OK;
}

/* Abaqus gives its internal nodes negative numbers. */
static coppice_status take_unknown(entry_table *file, int role)
{
    int32_t node = 0;
    int32_t freedom = 0;
    TRY(take_whole(file, role, "node", 1 - INT32_MAX, INT32_MAX - 1, &node));
    TRY(take_whole(file, role + 1, "freedom", 0, FREEDOMS - 1, &freedom));
    return value_list_add(&file->unknowns, (double)node * FREEDOMS + freedom);
}

static coppice_status take_entry(entry_table *file)
{
    int32_t i = 0;
    int32_t j = 0;
    double value = 0;
    if (file->cells == PAIR_CELLS) {
        TRY(take_unknown(file, 0));
        TRY(take_unknown(file, 2));
    } else {
        TRY(take_whole(file, ROW, "row index", 0, INT32_MAX - 1, &i));
        TRY(take_whole(file, COLUMN, "column index", 0, INT32_MAX - 1, &j));
    }
    TRY(table_number(&file->sheet, file->columns[file->cells - 1], &value));
    return triplets_add(file->list, i, j, value);
}

static coppice_status take_entries(entry_table *file)
{
    table *sheet = &file->sheet;
    for (int64_t since = source_offset(sheet->input);;) {
        TRY(table_next_row(sheet));
        if (sheet->ended) {
            return file->list->count > 0 ? COPPICE_OK
                                         : MALFORMED(sheet->input, "the table has no entries");
        }
        if (!starts_with_word(sheet->row.text, "**")) {
            TRY(take_entry(file));
            since = source_offset(sheet->input);
        }
        TRY(limit_idle_text(sheet->input, source_offset(sheet->input) - since));
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Most repeats are near each other, and are dropped before the sort. */
static coppice_status sort_distinct(const value_list *all, value_list *distinct)
{
    enum { RECENT = 4093 };
    double recent[RECENT];
    for (int k = 0; k < RECENT; k++) {
        recent[k] = NAN;
    }
    for (const double *each = all->value; each < all->value + all->count; each++) {
        double *slot = &recent[(uint64_t)(int64_t)*each % RECENT];
        TRY(*slot != *each ? value_list_add(distinct, *slot = *each) : COPPICE_OK);
    }
    qsort(distinct->value, (size_t)distinct->count, sizeof(double), compare_doubles);
    int64_t kept = 1;
    for (int64_t k = 1; k < distinct->count; k++) {
        distinct->value[kept] = distinct->value[k];
        kept += distinct->value[k] != distinct->value[kept - 1];
    }
    distinct->count = kept;
    return kept < INT32_MAX ? COPPICE_OK
                            : FAIL(COPPICE_LIMIT_EXCEEDED, "%s has too many unknowns", all->name);
}

static coppice_status number_unknowns(entry_table *file)
{
    triplets *list = file->list;
    value_list order = {.name = list->name};
    coppice_status status = sort_distinct(&file->unknowns, &order);
    for (int64_t k = 0; status == COPPICE_OK && k < 2 * list->count; k++) {
        const double *found = bsearch(&file->unknowns.value[k], order.value, (size_t)order.count,
                                      sizeof(double), compare_doubles);
        (k % 2 ? list->column : list->row)[k / 2] = (int32_t)(found - order.value) + 1;
    }
    list->rows = list->columns = order.count;
    free(order.value);
    TRY(status);
    TRY(file->is_unsymmetric ? COPPICE_OK : mirror_if_half(list));
    snprintf(file->reading, sizeof file->reading,
             "node and freedom pairs%s; the unknowns are the pairs that occur, numbered by node "
             "and then freedom",
             list->storage == COPPICE_LOWER ? " of one triangle, mirrored" : "");
    return COPPICE_OK;
}

/* A 0 shows that the indices count from it, unless it is a stray one. */
static coppice_status number_indices(entry_table *file)
{
    table *sheet = &file->sheet;
    triplets *list = file->list;
    bool has_zero = false;
    bool has_corner = false;
    for (int64_t k = 0; k < list->count; k++) {
        list->rows = larger(list->rows, list->row[k]);
        list->columns = larger(list->columns, list->column[k]);
        has_zero |= list->row[k] == 0 || list->column[k] == 0;
        has_corner |= list->row[k] == 0 && list->column[k] == 0 && list->value[k] != 0;
    }
    if (sheet->head == NULL && sheet->options.header == COPPICE_FIND_HEADER && list->count > 1) {
        double first = list->value[0];
        if (*list->row == list->rows && *list->column == list->columns && first >= 1 &&
            first == floor(first)) {
            return refuse_first_row(sheet, "a line of counts");
        }
        if (*list->row == 0 && *list->column == 1 && first == 2) {
            return refuse_first_row(sheet, "the header of pandas");
        }
    }
    if (has_zero && !has_corner && !file->is_named) {
        return FAIL(COPPICE_MALFORMED_INPUT,
                    "%s has an index 0 but no entry at (0,0); if its indices count from 0, say "
                    "--columns 1,2,3",
                    list->name);
    }
    for (int64_t k = 0; has_zero && k < list->count; k++) {
        list->row[k]++;
        list->column[k]++;
    }
    list->rows += has_zero;
    list->columns += has_zero;
    snprintf(file->reading, sizeof file->reading,
             "i, j and value from columns %d, %d and %d, with indices from %d",
             file->columns[ROW] + 1, file->columns[COLUMN] + 1, file->columns[VALUE] + 1,
             !has_zero);
    return COPPICE_OK;
}

static coppice_status refuse_lookalikes(const entry_table *file)
{
    const triplets *list = file->list;
    uint64_t diagonal = 0; /* a bit for each of its first entries, and one for the rest */
    for (int64_t k = 0; k < list->count; k++) {
        bool is_on_it = list->row[k] == list->column[k] && list->value[k] != 0;
        diagonal |= (uint64_t)is_on_it << smaller(list->row[k] - 1, 63);
    }
    bool is_full = list->rows == list->columns && list->rows == __builtin_popcountll(diagonal) &&
                   list->rows > 1;
    const char *form = file->cells == PAIR_CELLS ? "1,2,3,4,5" : "1,2,3";
    if (list->count == file->cells && !is_full) {
        return FAIL(COPPICE_MALFORMED_INPUT,
                    "%s is a square table, so may be a dense matrix, which is read only as Matrix "
                    "Market; if each row is an entry, say --columns %s",
                    list->name, form);
    }
    return diagonal != 0 ? COPPICE_OK
                         : FAIL(COPPICE_MALFORMED_INPUT,
                                "%s has no entry on the diagonal, so may be an edge list or other "
                                "data; if each row is an entry, say --columns %s",
                                list->name, form);
}

static coppice_status read_entries(entry_table *file, coppice_file_info *info)
{
    table *sheet = &file->sheet;
    int64_t lines_above = sheet->input->line_number;
    sheet->input->line_number = sheet->first_row.line;
    TRY(heed_keywords(file));
    TRY(choose_columns(file));
    sheet->input->line_number = lines_above;
    coppice_status status = take_entries(file);
    if (status == COPPICE_MALFORMED_INPUT && !file->is_named) {
        set_message("%s; without a Matrix Market banner, the file is read as rows of %s, value, "
                    "unless --columns says otherwise",
                    coppice_last_message(),
                    file->cells == PAIR_CELLS ? "node, freedom, node, freedom" : "i, j");
    }
    TRY(status);
    TRY(file->cells == PAIR_CELLS ? number_unknowns(file) : number_indices(file));
    TRY(file->is_named ? COPPICE_OK : refuse_lookalikes(file));
    TRY(table_describe(sheet, info));
    memcpy(info->used, file->reading, sizeof info->used);
    return COPPICE_OK;
}

coppice_status read_triplet_table(source *input, const coppice_table_options *options,
                                  triplets *list, coppice_file_info *info)
{
    static const table_form form = {.columns = "I,J,VALUE or NODE,FREEDOM,NODE,FREEDOM,VALUE",
                                    .fewest = PLAIN_CELLS,
                                    .most = PAIR_CELLS,
                                    .headings = HEADINGS,
                                    .roles = ROLES,
                                    .fewest_known = 2};
    entry_table file = {.unknowns.name = input->name, .list = list};
    list->storage = COPPICE_GENERAL;
    coppice_status status = table_open(&file.sheet, input, &form, options);
    status = status == COPPICE_OK ? read_entries(&file, info) : status;
    table_close(&file.sheet);
    free(file.unknowns.value);
    return status;
}
