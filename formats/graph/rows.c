/* Edge lists, CSV and TSV: an arc a row, between names. */
#include "formats/graph/file.h"
#include "formats/graph/header.h"
#include "runtime/call.h"

#include <inttypes.h>
#include <string.h>

typedef struct split_row {
    cell cells[ROLES];
    int filled; /* the cells up to the last that is not empty */
    row_walk walk;
} split_row;

static inline void split(const table_layout *layout, char *text, split_row *row)
{
    const cell missing = {.text = text};
    *row = (split_row){{missing, missing, missing}, 0, {.at = text}};
    for (cell each; next_cell(&layout->rules, &row->walk, &each);) {
        int column = row->walk.cells - 1;
        row->filled = each.length > 0 ? column + 1 : row->filled;
        for (int role = 0; role < ROLES; role++) {
            if (column == layout->columns[role]) {
                row->cells[role] = each;
            }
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

static coppice_status add_arc(const table_layout *layout, piece *part, const char *text,
                              split_row *row)
{
    if (row->cells[FROM].length == 0 || row->cells[TO].length == 0 ||
        row->filled > layout->most_cells || row->walk.cells < layout->fewest_cells) {
        return refuse_row(layout, part->text, text, row);
    }
    if (layout->header_was_found && repeats_header(layout, row)) {
        return MALFORMED(part->text, "the header comes again; remove it, or say --header yes if "
                                     "this is an edge");
    }
    double weight = 1;
    if (layout->columns[WEIGHT] != NO_COLUMN) {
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

static coppice_status parse_rows(const graph_file *file, piece *part)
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

static size_t whole_table_rows(const graph_file *file, const char *text, size_t length)
{
    return whole_rows(&file->table.rules, text, length);
}

static void warn_of_doubts(const graph_file *file)
{
    const table_layout *layout = &file->table;
    const sighting *comment = &file->found.doubtful_comment;
    if (comment->line > 0) {
        log_warning(file->context,
                    "%s, line %" PRId64 ": \"%s\" was taken for a comment; if it is an edge, put "
                    "its first name in quotes",
                    file->input.name, comment->line, comment->shown.text);
    }
    if (layout->header_was_found && (vertex_named(file->names, layout->headings[FROM]) != 0 ||
                                     vertex_named(file->names, layout->headings[TO]) != 0)) {
        log_warning(file->context,
                    "%s, line %" PRId64 " was taken for a header, though it names a vertex; if it "
                    "is an edge, say --header no",
                    file->input.name, layout->header_line);
    }
}

static coppice_status conclude_rows(graph_file *file)
{
    const sighting *first = &file->table.doubtful_row;
    if (file->options.weights == COPPICE_KEEP_WEIGHTS) {
        TRY(check_decimal_marks(&file->found.marks, &file->input));
    }
    if (first->line > 0 && file->found.arcs > 1 && !file->first_names_recur) {
        if (file->format != COPPICE_EDGE_LIST) {
            return refuse_doubtful_row(&file->input, *first);
        }
        log_warning(file->context,
                    "%s, line %" PRId64 ": \"%s\" was taken for an edge; if it is a header, say "
                    "--header yes",
                    file->input.name, first->line, first->shown.text);
    }
    warn_of_doubts(file);
    return COPPICE_OK;
}

/* Excel's own way to say it, on the first line. */
static char take_separator_line(source *input)
{
    const char *line = source_head(input);
    const char *word = line + (*line == '"');
    if (!starts_with_word(word, "sep=") || word[4] == '\0' || word[4] == '\n') {
        return '\0';
    }
    source_skip(input, (size_t)(line_after(line) - line));
    return word[4];
}

/* KONECT's first line says what kind of network it is. */
static coppice_status read_konect_line(graph_file *file)
{
    const char *line = source_head(&file->input);
    const char *word = line + strspn(line, "% ");
    if (*line != '%' || strcspn(word, " \t\n") != 3) {
        return COPPICE_OK;
    }
    file->is_undirected |= starts_with_word(word, "sym");
    if (starts_with_word(word, "bip") && file->options.format == COPPICE_ANY_GRAPH_FORMAT) {
        file->input.line_number++;
        return FAIL_AT(&file->input, COPPICE_UNSUPPORTED,
                       "a bipartite KONECT network numbers its two sides apart; --format edges "
                       "reads equal numbers as one vertex");
    }
    return COPPICE_OK;
}

static char find_separator(graph_file *file)
{
    char declared = take_separator_line(&file->input);
    if (file->options.separator != '\0') {
        return file->options.separator;
    }
    if (file->format == COPPICE_EDGE_LIST || file->format == COPPICE_TSV) {
        return file->format == COPPICE_TSV ? '\t' : ' ';
    }
    if (declared != '\0') {
        return declared;
    }
    bool is_csv = file->format == COPPICE_CSV;
    char found =
        choose_separator(&file->input, !is_csv && !has_extension(file->input.name, ".csv"));
    return is_csv && found == ' ' ? ',' : found;
}

coppice_status open_table(graph_file *file)
{
    static const graph_syntax syntax = {.has_names = true,
                                        .whole_records = whole_table_rows,
                                        .parse = parse_rows,
                                        .conclude = conclude_rows};
    TRY(read_konect_line(file));
    char separator = find_separator(file);
    TRY(find_table_layout(&file->input, &file->options, separator, &file->table));
    file->format = separator == ' '    ? COPPICE_EDGE_LIST
                   : separator == '\t' ? COPPICE_TSV
                                       : COPPICE_CSV;
    file->syntax = &syntax;
    file->has_weights = file->table.columns[WEIGHT] != NO_COLUMN;
    return COPPICE_OK;
}
