/* The rows of an edge list, a CSV or a TSV file: each is an arc between two names. */
#include "formats/graph/file.h"
#include "formats/graph/table/columns.h"
#include "formats/text/decimal.h"

#include <string.h>

typedef struct split_row {
    cell cells[ROLES];
    int filled; /* the cells up to the last that is not empty */
    row_walk walk;
} split_row;

/* Cells are taken straight to their places: clearing or copying whole rows would show. */
static inline void split(const table_layout *layout, char *text, split_row *row)
{
    row->walk = (row_walk){.at = text};
    row->filled = 0;
    for (int role = 0; role < ROLES; role++) {
        row->cells[role] = (cell){.text = text};
    }
    for (int column = 0; !row->walk.ended; column++) {
        cell unused;
        cell *place = &unused;
        for (int role = 0; role < ROLES; role++) {
            place = column == layout->columns[role] ? &row->cells[role] : place;
        }
        if (next_cell(&layout->rules, &row->walk, place) && place->length > 0) {
            row->filled = column + 1;
        }
    }
}

static coppice_status refuse_row(const table_layout *layout, const source *input, const char *text,
                                 const split_row *row)
{
    excerpt shown = excerpt_of(text, strcspn(text, "\n"));
    bool blanks = layout->rules.separator == ' ';
    if (row->filled > layout->most_cells) {
        return MALFORMED(input,
                         "\"%s\" has %d columns, but the table has %d; quote a name that holds the "
                         "separator, or see %s",
                         shown.text, row->filled, layout->most_cells,
                         blanks ? "--columns and --format" : "--separator");
    }
    for (int role = FROM; role <= TO; role++) {
        if (row->cells[role].length == 0) {
            return MALFORMED(input, "\"%s\" has no vertex in column %d%s", shown.text,
                             layout->columns[role] + 1,
                             blanks ? "; pairs may span lines only under --format tsort" : "");
        }
    }
    return MALFORMED(input, "\"%s\" has %d columns, but the table has %d; see --columns",
                     shown.text, row->filled, layout->fewest_cells);
}

/* Files that were joined end to end have it. Single letters are too likely to be vertices. */
static bool repeats_header(const table_layout *layout, const split_row *row)
{
    for (int role = FROM; role <= TO; role++) {
        cell name = row->cells[role];
        if (name.length < 2 || *name.text != *layout->headings[role] ||
            strlen(layout->headings[role]) != name.length ||
            memcmp(name.text, layout->headings[role], name.length) != 0) {
            return false;
        }
    }
    return true;
}

static coppice_status check_arrows(const table_layout *layout, const source *input, char *text)
{
    row_walk walk = {.at = text};
    for (cell each; next_cell(&layout->rules, &walk, &each);) {
        const arrow *found = arrow_in(each);
        bool is_sound =
            walk.cells == 2 ? found != NULL && found->way == layout->arrow->way : found == NULL;
        if (!is_sound) {
            return MALFORMED(input,
                             "\"%s\" is not of the form \"a %s b\"; give one arc a row, all "
                             "with the same arrow",
                             excerpt_of(text, strcspn(text, "\n")).text, layout->arrow->text);
        }
    }
    return COPPICE_OK;
}

/* Most weights are short whole numbers, which need no more than this. */
static bool take_whole_weight(const cell *number, double *weight)
{
    enum { EXACT_DIGITS = 15 };
    int64_t whole = 0;
    size_t digits = 0;
    for (; digits < number->length && digits < EXACT_DIGITS && is_digit(number->text[digits]);
         digits++) {
        whole = 10 * whole + (number->text[digits] - '0');
    }
    *weight = (double)whole;
    return digits > 0 && digits == number->length;
}

static coppice_status take_weight(const table_layout *layout, piece *part, cell number,
                                  double *weight)
{
    number = trimmed_cell(number);
    coppice_status status = take_cell_value(part->text, number.text, number.length,
                                            layout->rules.separator, &part->found.marks, weight);
    return status == COPPICE_OK
               ? status
               : FAIL(status,
                      "%s; column %d holds the weights, unless --columns or --unweighted "
                      "says otherwise",
                      coppice_last_message(), layout->columns[WEIGHT] + 1);
}

static coppice_status add_arc(const table_layout *layout, piece *part, char *text, split_row *row)
{
    TRY(layout->arrow != NULL ? check_arrows(layout, part->text, text) : COPPICE_OK);
    if (row->cells[FROM].length == 0 || row->cells[TO].length == 0 ||
        row->filled > layout->most_cells || row->walk.cells < layout->fewest_cells) {
        return refuse_row(layout, part->text, text, row);
    }
    if (layout->header_was_found && repeats_header(layout, row)) {
        return MALFORMED(part->text, "the header comes again; remove it, or say --header yes if "
                                     "this is an edge");
    }
    double weight = 1;
    if (layout->columns[WEIGHT] != NO_COLUMN && !take_whole_weight(&row->cells[WEIGHT], &weight)) {
        TRY(take_weight(layout, part, row->cells[WEIGHT], &weight));
    }
    int32_t ends[2];
    for (int role = FROM; role <= TO; role++) {
        cell *name = &row->cells[role];
        if (name->has_doubled_quotes) {
            undouble_quotes(name);
        }
        TRY(add_mention(&part->names, name->text, name->length, &ends[role]));
    }
    return triplets_add(&part->arcs, ends[FROM], ends[TO], weight);
}

/* Where names are text, "#tag other" may have been meant as an arc. */
static void note_comment(const table_layout *layout, piece *part, char *text)
{
    bool is_doubtful = layout->rules.separator == ' '
                           ? strchr(" \t#%", text[1]) == NULL
                           : part->text->line_number > layout->first_line;
    if (is_doubtful && !layout->has_numbers && part->found.doubtful_comment.line == 0) {
        split_row row;
        split(layout, text, &row);
        if (row.cells[TO].length > 0 && row.filled <= layout->most_cells) {
            note_sighting(&part->found.doubtful_comment, part->text, text, strcspn(text, "\n"));
        }
    }
}

coppice_status parse_table_rows(const graph_file *file, piece *part)
{
    const table_layout *layout = &file->table;
    source *input = part->text;
    for (char *text = input->buffer; *text != '\0'; text += *text == '\n') {
        input->line_number++;
        if ((unsigned char)*text <= '%' && is_comment_line(&layout->rules, text)) {
            note_comment(layout, part, text);
            text = strchrnul(text, '\n');
            continue;
        }
        split_row row;
        split(layout, text, &row);
        if (row.walk.fault != NULL) {
            return MALFORMED(input, "%s", row.walk.fault);
        }
        if (row.filled > 0) {
            TRY(add_arc(layout, part, text, &row));
        }
        input->line_number += row.walk.line_ends;
        text = row.walk.at;
    }
    part->found.arcs += part->arcs.count;
    return COPPICE_OK;
}
