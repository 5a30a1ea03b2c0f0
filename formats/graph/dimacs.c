/* DIMACS: "p sp VERTICES ARCS", then "a FROM TO WEIGHT" for each arc; or "p edge" and "e FROM TO"
 * for undirected edges. Lines that start with "c" are comments. */
#include "formats/graph/file.h"

#include <inttypes.h>
#include <string.h>

/* The text after the line's first field if that is `letter`; else NULL. */
static const char *after_letter(const char *line, char letter)
{
    line = skip_separators(line);
    bool is_letter = *line == letter || *line == letter - 'a' + 'A';
    return is_letter && (is_separator(line[1]) || line[1] == '\0' || line[1] == '\n') ? line + 1
                                                                                      : NULL;
}

static bool is_dimacs_comment(const char *line)
{
    line = skip_separators(line);
    return *line == 'c' || *line == 'C';
}

static size_t word_length(const char *word)
{
    return strcspn(word, " \t,;\"\n");
}

static const char *const directed_problems[] = {"sp", NULL};
static const char *const undirected_problems[] = {"edge", "edges", "col", NULL};
static const char *const other_problems[] = {"max", "min", "asn", "tw", "cnf", NULL};

/* The kind of problem, if this is the line that states it; else NULL. */
static const char *problem_of(const char *line)
{
    const char *rest = after_letter(line, 'p');
    const char *kind = rest != NULL ? skip_separators(rest) : "";
    size_t length = word_length(kind);
    return is_one_of(kind, length, directed_problems) ||
                   is_one_of(kind, length, undirected_problems) ||
                   is_one_of(kind, length, other_problems)
               ? kind
               : NULL;
}

bool is_dimacs(const source *input)
{
    enum { MOST_TITLES = 10 };
    int titles = 0;
    for (const char *line = source_head(input); *line != '\0' && titles <= MOST_TITLES;
         line = line_after(line)) {
        const char *kind = problem_of(line);
        if (kind != NULL) {
            /* With two numbers, "p max 3" is told from an edge. */
            const char *vertices = skip_separators(kind + word_length(kind));
            const char *arcs = skip_separators(vertices + word_length(vertices));
            return strspn(vertices, "0123456789") > 0 && strspn(arcs, "0123456789") > 0;
        }
        titles += !is_dimacs_comment(line) && *skip_separators(line) != '\n';
    }
    return false;
}

static coppice_status parse_arc(const graph_file *file, piece *part)
{
    const source *input = part->text;
    const char *cursor = after_letter(input->line, file->dimacs_letter);
    if (cursor == NULL) {
        return MALFORMED(input, "\"%s\" is neither a comment nor an arc, which starts with \"%c\"",
                         excerpt_of(input->line, input->length).text, file->dimacs_letter);
    }
    if (part->found.arcs++ >= file->promised_arcs) {
        return MALFORMED(input, "more than the %" PRId64 " arcs that the p line promises",
                         file->promised_arcs);
    }
    int32_t from = 0;
    int32_t to = 0;
    double weight = 1;
    TRY(take_index(input, &cursor, "vertex", file->vertices, &from));
    TRY(take_index(input, &cursor, "vertex", file->vertices, &to));
    bool needs_weight =
        file->dimacs_letter == 'a' && file->options.weights != COPPICE_IGNORE_WEIGHTS;
    if (needs_weight || !at_line_end(cursor)) {
        TRY(take_last_value(input, &cursor, &weight));
    }
    TRY(expect_line_end(input, cursor, "two vertices and a weight"));
    return triplets_add(&part->arcs, from, to, weight);
}

static coppice_status parse_arcs(const graph_file *file, piece *part)
{
    for (;;) {
        TRY(source_next_record(part->text));
        if (part->text->line == NULL) {
            return COPPICE_OK;
        }
        if (!is_dimacs_comment(part->text->line)) {
            TRY(parse_arc(file, part));
        }
    }
}

static coppice_status check_arc_count(graph_file *file)
{
    if (file->found.arcs < file->promised_arcs) {
        return MALFORMED(&file->input,
                         "the file is truncated: it ends after %" PRId64 " of %" PRId64 " arcs",
                         file->found.arcs, file->promised_arcs);
    }
    return COPPICE_OK;
}

/* Other lines above it are a title. */
static coppice_status reach_problem_line(source *input)
{
    for (int titles = 0; titles <= MOST_TITLE_LINES; titles += !is_dimacs_comment(input->line)) {
        TRY(limit_idle_text(input, source_offset(input)));
        TRY(source_next_record(input));
        if (input->line == NULL || (after_letter(input->line, 'a') != NULL &&
                                    starts_with_number(after_letter(input->line, 'a')))) {
            break;
        }
        if (problem_of(input->line) != NULL) {
            return COPPICE_OK;
        }
    }
    return MALFORMED(input, "no line up to here is DIMACS's \"p sp VERTICES ARCS\"; see --format");
}

coppice_status open_dimacs(graph_file *file)
{
    static const graph_syntax syntax = {.parse = parse_arcs, .conclude = check_arc_count};
    source *input = &file->input;
    TRY(reach_problem_line(input));
    const char *kind = problem_of(input->line);
    size_t length = word_length(kind);
    if (is_one_of(kind, length, other_problems)) {
        return FAIL_AT(input, COPPICE_UNSUPPORTED,
                       "of DIMACS's problems, \"sp\" and \"edge\" are read, but not \"%.*s\"",
                       (int)length, kind);
    }
    const char *cursor = kind + length;
    TRY(take_dimension(input, &cursor, "number of vertices", &file->vertices));
    TRY(take_count(input, &cursor, "number of arcs", &file->promised_arcs));
    bool is_directed = is_one_of(kind, length, directed_problems);
    file->dimacs_letter = is_directed ? 'a' : 'e';
    file->is_undirected |= !is_directed;
    file->has_weights = true;
    file->syntax = &syntax;
    return expect_line_end(input, cursor, "the numbers of vertices and arcs");
}
