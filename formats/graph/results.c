/* Tables of results as CSV, with the vertices' own names. */
#include "formats/graph/results.h"

#include "formats/text/decimal.h"
#include "formats/text/output.h"

#include <inttypes.h>
#include <string.h>

struct coppice_table {
    output *file;
    const char *headings;
    const coppice_names *names;
    coppice_csv_options options;
    coppice_table_filler *filler;
    void *data;
    int columns, column;
    coppice_status status;
};

/* What follows the cell that is being put. */
static char next_mark(coppice_table *table)
{
    table->column = (table->column + 1) % table->columns;
    return table->column == 0 ? '\n' : ',';
}

static coppice_status table_status(const coppice_table *table)
{
    return output_failed(table->file) ? COPPICE_WRITE_FAILED : table->status;
}

/* A negative number is safe, and is a usual name. */
static bool would_run_as_formula(const char *name)
{
    double number = 0;
    const char *start = name + strspn(name, " \n");
    const char *end =
        *start == '-' ? scan_number(start, start + 1 + strspn(start + 1, "0123456789."), &number)
                      : NULL;
    return *start != '\0' && strchr("=+-@\t", *start) != NULL && (end == NULL || *end != '\0');
}

static void open_cell(coppice_table *table, bool quoted, bool is_formula)
{
    output_text(table->file, quoted ? "\"" : "");
    if (is_formula && !table->options.exact_names) {
        output_text(table->file, "'");
        if (table->options.apostrophes != NULL) {
            ++*table->options.apostrophes;
        }
    }
}

/* Also where a reader would else guess another separator, trim it, or see a comment. */
static bool needs_quotes(const char *name)
{
    return strpbrk(name, ",;\t\"\n") != NULL || strchr(" #%", *name) != NULL ||
           name[strlen(name) - 1] == ' ';
}

static void put_doubling_quotes(output *file, const char *name)
{
    for (const char *quote; (quote = strchr(name, '"')) != NULL; name = quote + 1) {
        output_bytes(file, name, (size_t)(quote - name));
        output_text(file, "\"\"");
    }
    output_text(file, name);
}

/* One cell. */
static coppice_status put_names(coppice_table *table, const int32_t *vertices, int32_t count)
{
    bool quoted = false;
    for (int32_t k = 0; k < count; k++) {
        quoted |= needs_quotes(coppice_names_get(table->names, vertices[k]));
    }
    const char *first = coppice_names_get(table->names, vertices[0]);
    open_cell(table, quoted, would_run_as_formula(first) || (count > 1 && *first == '-'));
    for (int32_t k = 0; k < count; k++) {
        output_text(table->file, k > 0 ? " -> " : "");
        put_doubling_quotes(table->file, coppice_names_get(table->names, vertices[k]));
    }
    return table_put_word(table, quoted ? "\"" : "");
}

static coppice_status require_name(coppice_table *table, int64_t vertex)
{
    if (coppice_names_get(table->names, vertex) == NULL) {
        table->status =
            FAIL(COPPICE_INVALID_ARGUMENT, "vertex %" PRId64 " has no name on this rank", vertex);
        return table->status;
    }
    return COPPICE_OK;
}

coppice_status coppice_table_put_vertex(coppice_table *table, int64_t vertex)
{
    if (table->names == NULL) {
        return coppice_table_put_integer(table, vertex);
    }
    TRY(require_name(table, vertex));
    return put_names(table, &(int32_t){(int32_t)vertex}, 1);
}

coppice_status table_put_route(coppice_table *table, const int32_t *vertices, int32_t count)
{
    if (table->names != NULL) {
        for (int32_t k = 0; k < count; k++) {
            TRY(require_name(table, vertices[k]));
        }
        return put_names(table, vertices, count);
    }
    for (int32_t k = 0; k < count - 1; k++) {
        output_integer(table->file, vertices[k], ' ');
        output_text(table->file, "-> ");
    }
    return coppice_table_put_integer(table, vertices[count - 1]);
}

coppice_status table_put_word(coppice_table *table, const char *word)
{
    output_text(table->file, word);
    output_bytes(table->file, (char[]){next_mark(table)}, 1);
    return table_status(table);
}

coppice_status coppice_table_put_text(coppice_table *table, const char *name)
{
    bool quoted = *name != '\0' && needs_quotes(name);
    open_cell(table, quoted, would_run_as_formula(name));
    put_doubling_quotes(table->file, name);
    return table_put_word(table, quoted ? "\"" : "");
}

coppice_status coppice_table_put_integer(coppice_table *table, int64_t number)
{
    output_integer(table->file, number, next_mark(table));
    return table_status(table);
}

coppice_status coppice_table_put_value(coppice_table *table, double value)
{
    output_brief_value(table->file, value, next_mark(table));
    return table_status(table);
}

static coppice_status put_table(output *file, const void *content)
{
    coppice_table table = *(const coppice_table *)content;
    table.file = file;
    output_text(file, table.headings);
    output_text(file, "\n");
    TRY(table.filler(&table, table.data));
    TRY(table.status);
    return table.column == 0 ? COPPICE_OK
                             : FAIL(COPPICE_INVALID_ARGUMENT, "the table's last row is not full");
}

coppice_status coppice_write_table(const char *path, const char *headings,
                                   const coppice_names *names, coppice_table_filler *filler,
                                   void *data)
{
    return coppice_write_table_with(path, headings, names, NULL, filler, data);
}

coppice_status coppice_write_table_with(const char *path, const char *headings,
                                        const coppice_names *names,
                                        const coppice_csv_options *options,
                                        coppice_table_filler *filler, void *data)
{
    if (headings == NULL || filler == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the table's headings or its filler are NULL");
    }
    coppice_table table = {
        .headings = headings, .names = names, .filler = filler, .data = data, .columns = 1};
    TRY(read_sized(&table.options, sizeof table.options, options, "coppice_csv_options"));
    for (const char *c = headings; *c != '\0'; c++) {
        table.columns += *c == ',';
    }
    return write_output(path, put_table, &table);
}
