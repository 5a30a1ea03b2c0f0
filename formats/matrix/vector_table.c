#include "formats/matrix/vector_table.h"

#include "codelets/integers.h"
#include "formats/matrix/arrays.h"
#include "formats/table/table.h"
#include "runtime/machine/host_memory.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define UNKNOWNS "node* row dof equation"

typedef struct vector_reader {
    table sheet;
    value_list by_rows;
    int64_t rows, columns;
    /* The first column that has numbers may only number the rows. */
    int key;
    double last_key;
    bool keys_count;
    /* The labels that must not fall, such as node and dof. */
    int orders, order[2];
    double last_order[2];
} vector_reader;

/* Labels and remarks are passed over, but not "10 kN", which is a value that cannot be read. */
static void choose_columns(vector_reader *reader)
{
    table *sheet = &reader->sheet;
    int64_t width = 0;
    for (const sampled_row *each = sheet->first; each < sheet->end; each++) {
        width = larger(width, each->split.filled);
    }
    reader->keys_count = sheet->width > 1;
    reader->key = first_column(sheet->numbers);
    int serial = NO_COLUMN;
    for (int c = sheet->first_headed; c < width && c < sheet->width; c++) {
        cell heading = table_heading(sheet, c);
        /* The last column is more likely the values, as under "node load". */
        bool is_label =
            c + 1 < width
                ? is_among(heading, UNKNOWNS " id index label name no nr time date")
                : reader->columns > 0 && is_among(heading, "node node_no node_id dof id index");
        sheet->is_used[c] =
            !is_label && !has_column((sheet->words & ~sheet->numbers) | ~sheet->filled, c);
        reader->columns += sheet->is_used[c];
        if (is_label && is_among(heading, UNKNOWNS) && reader->orders < 2) {
            reader->order[reader->orders++] = c;
        }
        serial = is_label && serial == NO_COLUMN ? c : serial;
    }
    if (reader->orders == 0 && serial != NO_COLUMN) {
        reader->order[reader->orders++] = serial;
    }
}

static coppice_status read_row(vector_reader *reader)
{
    table *sheet = &reader->sheet;
    for (int k = 0; k < (sheet->chosen_count > 0 ? sheet->chosen_count : sheet->width); k++) {
        int column = sheet->chosen_count > 0 ? sheet->chosen[k] : k;
        double value = 0;
        if (sheet->is_used[column]) {
            TRY(table_number(sheet, column, &value));
            TRY(value_list_add(&reader->by_rows, value));
        }
    }
    if (reader->keys_count) {
        double key = number_in(sheet->row.cells[reader->key], sheet->marks.known).value;
        reader->keys_count = key == (reader->rows > 0 ? reader->last_key + 1 : floor(key));
        reader->last_key = key;
    }
    bool has_risen = reader->rows == 0;
    for (int k = 0; k < reader->orders; k++) {
        double label = number_in(sheet->row.cells[reader->order[k]], sheet->marks.known).value;
        if (!has_risen && label < reader->last_order[k]) {
            return MALFORMED(sheet->input,
                             "column %d numbers the rows out of order, and they are not sorted by "
                             "it; sort them, or say with --columns which to read as they stand",
                             reader->order[k] + 1);
        }
        has_risen |= label != reader->last_order[k];
        reader->last_order[k] = label;
    }
    return COPPICE_OK;
}

static coppice_status check_keys(const vector_reader *reader)
{
    const table *sheet = &reader->sheet;
    const char *doubt = NULL;
    if (sheet->is_used[reader->key]) {
        /* One or two rows count by chance, so a heading must be lacking too. */
        double start = reader->last_key + 1 - (double)reader->rows;
        bool lacks_heading =
            sheet->first > sheet->top + (sheet->head != NULL) &&
            ((start == 0 && reader->rows > 1) ||
             ((start == 0 || start == 1) && sheet->first[-1].split.filled < sheet->width));
        /* Bare whole numbers, such as 1 4, 2 5, 3 6, show no sign of labels. */
        bool stands_out =
            sheet->first > sheet->top || sheet->marks.seen[0].line + sheet->marks.seen[1].line > 0;
        bool counts = reader->keys_count && reader->columns > 1 && stands_out &&
                      (reader->rows > 2 || lacks_heading);
        doubt = counts ? "counts the rows, so it may be their labels or a vector" : NULL;
    } else if (reader->orders == 0 && sheet->rules.separator == '\t' && sheet->width == 2 &&
               !reader->keys_count && !starts_with_word(sheet->first_row.shown.text, "0\t")) {
        doubt = "may be labels without a heading, or a vector under an indented title";
    }
    sheet->input->line_number = sheet->first_row.line;
    return doubt == NULL ? COPPICE_OK
                         : MALFORMED(sheet->input,
                                     "column %d %s; say which to read, as in --columns %d or "
                                     "--columns %d,%d",
                                     reader->key + 1, doubt, reader->key + 2, reader->key + 1,
                                     reader->key + 2);
}

static coppice_status read_rows(vector_reader *reader, int64_t needed)
{
    table *sheet = &reader->sheet;
    reader->columns = sheet->chosen_count;
    if (sheet->chosen_count == 0 && sheet->first < sheet->end) {
        choose_columns(reader);
    }
    if (reader->columns == 0 || sheet->first > sheet->top + MOST_TITLE_LINES + 1) {
        return MALFORMED(sheet->input, "no line up to here starts with a number");
    }
    TRY(table_take_row(sheet));
    /* Rows to spare are counted for the message, but not for ever: a pipe may have no end. */
    for (int64_t end = INT64_MAX; !sheet->ended && source_offset(sheet->input) < end;
         reader->rows++) {
        TRY(reader->rows < needed || needed == 0 ? read_row(reader) : COPPICE_OK);
        end =
            reader->rows == needed && needed > 0 ? source_offset(sheet->input) + LONGEST_LINE : end;
        TRY(table_take_row(sheet));
    }
    if (reader->rows == 1 && reader->columns == needed && needed > 1) {
        sheet->rival = '\0';
        reader->rows = needed;
        reader->columns = 1;
    }
    TRY(sheet->ended ? table_next_row(sheet) : COPPICE_OK);
    if (reader->rows != needed && (needed > 0 || reader->rows == 0)) {
        return MALFORMED(
            sheet->input,
            "the file has %s%" PRId64 " row%s, %s than the %" PRId64 " rows that are needed%s",
            sheet->ended ? "" : "over ", reader->rows, reader->rows == 1 ? "" : "s",
            reader->rows > needed ? "more" : "fewer", needed,
            reader->rows > needed       ? "; if the first are headings, see --header and --skip"
            : sheet->first > sheet->top ? "; text above the first number counts as a heading"
                                        : "");
    }
    return sheet->chosen_count == 0 ? check_keys(reader) : COPPICE_OK;
}

static coppice_status store_by_columns(const vector_reader *reader, coppice_dense *dense)
{
    const value_list *list = &reader->by_rows;
    TRY(require_host_memory(list->name, (double)list->count * sizeof(double)));
    dense->rows = reader->rows;
    dense->columns = reader->columns;
    dense->values = allocate(list->count, sizeof(double));
    for (int64_t k = 0; k < list->count && dense->values != NULL; k++) {
        dense->values[k % dense->columns * dense->rows + k / dense->columns] = list->value[k];
    }
    return dense->values != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

coppice_status read_vector_table(source *input, int64_t rows, const coppice_table_options *options,
                                 coppice_dense *dense, coppice_file_info *info)
{
    static const table_form form = {"the columns of the vectors", .fewest = 1, .most = INT_MAX};
    vector_reader reader = {.by_rows.name = input->name};
    coppice_status status = table_open(&reader.sheet, input, &form, options);
    status = status == COPPICE_OK ? read_rows(&reader, rows) : status;
    status = status == COPPICE_OK ? store_by_columns(&reader, dense) : status;
    status = status == COPPICE_OK ? table_describe(&reader.sheet, info) : status;
    table_close(&reader.sheet);
    free(reader.by_rows.value);
    return status;
}
