/* Edge lists, CSV and TSV: what is settled before their rows, and what only after the last. */
#include "formats/graph/file.h"
#include "formats/graph/table/header.h"
#include "formats/graph/table/lookalikes.h"
#include "runtime/call.h"

#include <inttypes.h>
#include <string.h>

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
    if (*layout->doubt != '\0') {
        log_warning(file->context, "%s: %s; see --columns", file->input.name, layout->doubt);
    }
    bool names_from = vertex_named(file->names, layout->headings[FROM]) != 0;
    bool names_to = vertex_named(file->names, layout->headings[TO]) != 0;
    if (layout->header_was_found && (names_from || names_to)) {
        log_warning(file->context,
                    "%s, line %" PRId64 " was taken for a header, though it names a vertex; if it "
                    "is an edge, say --header no",
                    file->input.name, layout->header_line);
    } else if (names_from && names_to) {
        log_warning(file->context,
                    "%s: the headings on line %" PRId64 " are vertices too; if the header comes "
                    "again, remove it there",
                    file->input.name, layout->header_line);
    }
}

static coppice_status conclude_rows(graph_file *file)
{
    const sighting *first = &file->table.doubtful_row;
    if (file->options.weights == COPPICE_KEEP_WEIGHTS) {
        TRY(check_decimal_marks(&file->found.marks, &file->input));
    }
    if (first->line > 0 && file->vertices > 2 && !file->first_names_recur) {
        if (file->format != COPPICE_EDGE_LIST) {
            return refuse_doubtful_row(&file->input, *first);
        }
        log_warning(file->context,
                    "%s, line %" PRId64 ": \"%s\" was taken for an edge; if it is a header, say "
                    "--header yes",
                    file->input.name, first->line, first->shown.text);
    }
    warn_of_doubts(file);
    warn_of_lookalikes(file);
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
                                        .parse = parse_table_rows,
                                        .conclude = conclude_rows};
    TRY(read_konect_line(file));
    char separator = find_separator(file);
    TRY(find_table_layout(&file->input, &file->options, separator, &file->table));
    file->format = separator == ' '    ? COPPICE_EDGE_LIST
                   : separator == '\t' ? COPPICE_TSV
                                       : COPPICE_CSV;
    file->is_undirected |= file->table.arrow != NULL && file->table.arrow->way == BOTH_WAYS;
    file->syntax = &syntax;
    file->has_weights = file->table.columns[WEIGHT] != NO_COLUMN;
    return COPPICE_OK;
}
