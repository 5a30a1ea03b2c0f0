/* Which columns hold the vertices and the weights. */
#include "formats/graph/table/layout.h"

/* As NetworkX, OSMnx and Gephi head the numbers of arcs. */
static const char SERIALS[] = "id key index edgeid edge_id osmid no nr";
static const char MEASURES[] = "weight* length* dist* cost* km";

const arrow *arrow_in(cell content)
{
    static const arrow arrows[] = {
        {"->", FORWARD}, {"-->", FORWARD},   {"=>", FORWARD},     {">", FORWARD},
        {"→", FORWARD},  {"-", FORWARD},     {"--", FORWARD},     {"–", FORWARD},
        {"|", FORWARD},  {":", FORWARD},     {"<-", BACKWARD},    {"<--", BACKWARD},
        {"←", BACKWARD}, {"<->", BOTH_WAYS}, {"<-->", BOTH_WAYS}, {"↔", BOTH_WAYS}};
    for (size_t i = 0; i < sizeof arrows / sizeof *arrows; i++) {
        if (content.length == strlen(arrows[i].text) &&
            starts_with_word(content.text, arrows[i].text)) {
            return &arrows[i];
        }
    }
    return NULL;
}

/* Words may go on alike, as in from_bus and to_bus; source1 and target1 may well be vertices. */
static bool make_pair(const char *from, const char *to, const char *const words[2])
{
    from += starts_with_word(from, "pct_") ? strlen("pct_") : 0; /* it starts as a comment does */
    if (!starts_with_word(from, words[0]) || !starts_with_word(to, words[1])) {
        return false;
    }
    const char *rest = from + strlen(words[0]);
    return strcmp(rest, to + strlen(words[1])) == 0 && strpbrk(rest, "0123456789") == NULL;
}

/* 2 for a usual pair of headings, 1 for u and v, which may be an arc, and else 0. */
static int find_pair(const table_row *header, int *from, int *to)
{
    static const char *const pairs[][2] = {
        {"from", "to"},     {"source", "target"}, {"source", "destination"},
        {"source", "dest"}, {"src", "dst"},       {"src", "dest"},
        {"src", "tgt"},     {"origin", "dest"},   {"origin", "destination"},
        {"u", "v"}};
    heading_key keys[SAMPLED_COLUMNS];
    int count = header->count < SAMPLED_COLUMNS ? header->count : SAMPLED_COLUMNS;
    for (int c = 0; c < count; c++) {
        keys[c] = key_of(header->cells[c]);
    }
    for (size_t p = 0; p < sizeof pairs / sizeof *pairs; p++) {
        bool is_weak = pairs[p][0][1] == '\0';
        for (*from = 0; *from < count; ++*from) {
            for (*to = is_weak ? *from : 0; *to < count; ++*to) {
                if (make_pair(keys[*from].text, keys[*to].text, pairs[p]) &&
                    (!is_weak || keys[*to].text[1] == '\0')) {
                    return 2 - is_weak;
                }
            }
        }
    }
    return 0;
}

static int count_known(const table_row *header)
{
    return find_pair(header, &(int){0}, &(int){0});
}

const table_form arc_form = {"FROM,TO or FROM,TO,WEIGHT", .fewest = 2, .most = ROLES,
                             .has_names = true, .known = count_known};

/* Tabs that align a table leave empty columns. */
static int column_after(const table *sheet, int column)
{
    column_set later = column + 1 < SAMPLED_COLUMNS ? sheet->filled >> (column + 1) : 0;
    return column + 1 +
           (sheet->rules.separator == '\t' && table_heading(sheet, column + 1).length == 0
                ? first_column(later)
                : 0);
}

static coppice_status find_ends(arc_layout *layout, column_set filled)
{
    const table *sheet = &layout->sheet;
    int *columns = layout->columns;
    if (sheet->rules.separator == ' ' && sheet->width > 2 && sheet->first < sheet->top->count) {
        layout->arrow = arrow_in(sheet->top->rows[sheet->first].cells[1]);
    }
    if (find_pair(&sheet->header, &columns[FROM], &columns[TO]) > 0) {
        /* In any other column, a dash is a missing value. */
        layout->arrow = columns[FROM] + columns[TO] == 2 ? layout->arrow : NULL;
        return COPPICE_OK;
    }
    int first = sheet->header_line > 0 ? first_headed_column(sheet) : first_column(filled);
    bool is_backward = layout->arrow != NULL && layout->arrow->way == BACKWARD;
    columns[is_backward ? TO : FROM] = first;
    columns[is_backward ? FROM : TO] = column_after(sheet, first) + (layout->arrow != NULL);
    if (is_among(table_heading(sheet, first), SERIALS) && has_column(filled, first + 2) &&
        !is_among(table_heading(sheet, first + 1), "parent* manager* next* prev* pred* dep*") &&
        !is_among(table_heading(sheet, first + 2), MEASURES)) {
        return MALFORMED(sheet->input,
                         "column %d may hold vertices or number the edges; say --columns %d,%d or "
                         "--columns %d,%d",
                         first + 1, first + 1, first + 2, first + 2, first + 3);
    }
    return COPPICE_OK;
}

/* A heading beats position. Among equals, the column after the vertices wins only by its heading,
 * or without a header. */
static coppice_status find_weights(arc_layout *layout, column_set filled, bool keeps_weights)
{
    const table *sheet = &layout->sheet;
    int *columns = layout->columns;
    int next = column_after(sheet, columns[FROM] > columns[TO] ? columns[FROM] : columns[TO]);
    column_set numeric = numeric_columns(sheet->top, sheet->first);
    column_set ranks[3] = {0}; /* headed weight; headed like it; other numbers */
    for (int c = 0; c < sheet->header.count && c < SAMPLED_COLUMNS; c++) {
        cell each = sheet->header.cells[c];
        column_set bit = (column_set)(c != columns[FROM] && c != columns[TO]) << c;
        ranks[0] |= is_among(each, "weight weights") ? bit & filled : 0;
        ranks[1] |= is_among(each, MEASURES) ? bit & numeric : 0;
        ranks[2] |= each.length > 0 && !is_among(each, SERIALS) ? bit & numeric : 0;
    }
    column_set best = ranks[0] != 0 ? ranks[0] : ranks[1] != 0 ? ranks[1] : ranks[2];
    bool is_headed = (ranks[0] | ranks[1]) != 0;
    cell heading = table_heading(sheet, next);
    bool is_spare =
        is_among(heading, SERIALS) ||
        (heading.length > 0 && !is_among(heading, MEASURES) &&
         (has_column(sheet->words & ~sheet->numbers, next) || !has_column(filled, next)));
    bool is_next = is_headed
                       ? has_column(best, next)
                       : best == 0 && !is_spare && (has_column(filled, next) || heading.length > 0);
    columns[WEIGHT] = is_next ? next : best != 0 ? first_column(best) : NO_COLUMN;
    if (keeps_weights && !is_next && best != 0 &&
        ((best & (best - 1)) != 0 || (!is_headed && columns[WEIGHT] < next))) {
        return MALFORMED(sheet->input,
                         "the weights may be under \"%s\"%s; say --columns %d,%d,%d with the right "
                         "column last, or --unweighted",
                         excerpt_of_all(table_heading(sheet, columns[WEIGHT]).text).text,
                         (best & (best - 1)) != 0 ? " or in a later column of numbers"
                                                  : ", or absent",
                         columns[FROM] + 1, columns[TO] + 1, columns[WEIGHT] + 1);
    }
    return COPPICE_OK;
}

coppice_status find_arc_columns(arc_layout *layout, bool keeps_weights)
{
    table *sheet = &layout->sheet;
    for (int c = 0; c < sheet->header.count && c < SAMPLED_COLUMNS; c++) {
        if (sheet->first < sheet->top->count && is_among(sheet->header.cells[c], "type") &&
            is_among(sheet->top->rows[sheet->first].cells[c], "directed undirected")) {
            layout->type_column = c;
        }
    }
    if (sheet->chosen_count > 0) {
        return table_find_columns(sheet, NULL, ROLES, layout->columns);
    }
    TRY(find_ends(layout, sheet->filled));
    TRY(refuse_other_notations(layout));
    return find_weights(layout, sheet->filled, keeps_weights);
}
