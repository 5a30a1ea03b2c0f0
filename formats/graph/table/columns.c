/* Which columns hold the vertices and the weights. */
#include "formats/graph/table/layout.h"

/* As NetworkX, OSMnx and Gephi head the numbers of arcs. */
static const char SERIALS[] = "id key index edgeid edge_id osmid";
static const char MEASURES[] =
    "weight weights weight_* length length_* distance distance_* dist cost costs km";
static const char REMARKS[] = "remark* note* comment* label check*";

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
    /* Only headings that start as one of those are compared, which keeps a wide header quick. */
    heading_key keys[SAMPLED_COLUMNS];
    int columns[SAMPLED_COLUMNS];
    int count = 0;
    for (int c = 0; c < header->count && count < SAMPLED_COLUMNS; c++) {
        keys[count] = key_of(header->cells[c]);
        columns[count] = c;
        count += is_among(header->cells[c],
                          "from* to* source* target* dest* src* dst* tgt* origin* pct_* u v");
    }
    for (size_t p = 0; p < sizeof pairs / sizeof *pairs; p++) {
        bool is_weak = pairs[p][0][1] == '\0';
        for (int a = 0; a < count; a++) {
            for (int b = is_weak ? a : 0; b < count; b++) {
                if (make_pair(keys[a].text, keys[b].text, pairs[p]) &&
                    (!is_weak || keys[b].text[1] == '\0')) {
                    *from = columns[a];
                    *to = columns[b];
                    return 2 - is_weak;
                }
            }
        }
    }
    return 0;
}

static int count_known(const table_row *header, char separator)
{
    (void)separator;
    return find_pair(header, &(int){0}, &(int){0});
}

const table_form arc_form = {
    "FROM,TO or FROM,TO,WEIGHT", .fewest = 2,    .most = ROLES,       .has_names = true,
    .has_long_cells = true,      .roles = ROLES, .known = count_known};

/* After the vertices, "No" may be the number of trips. */
static bool is_serial(const table *sheet, int column, bool leads)
{
    cell heading = table_heading(sheet, column);
    return is_among(heading, SERIALS) || (leads && is_among(heading, "no nr"));
}

/* Tabs that align a table leave empty columns. */
static int column_after(const table *sheet, int column)
{
    column_set later = column + 1 < SAMPLED_COLUMNS ? sheet->filled >> (column + 1) : 0;
    return column + 1 +
           (sheet->rules.separator == '\t' && table_heading(sheet, column + 1).length == 0
                ? first_column(later)
                : 0);
}

static coppice_status find_ends(arc_layout *layout)
{
    const table *sheet = &layout->sheet;
    int *columns = layout->columns;
    if (sheet->rules.separator == ' ' && sheet->width > 2) {
        layout->arrow = arrow_in(sheet->first->cells[1]);
    }
    if (find_pair(&sheet->header, &columns[FROM], &columns[TO]) > 0) {
        /* In any other column, a dash is a missing value. */
        layout->arrow = columns[FROM] + columns[TO] == 2 ? layout->arrow : NULL;
        return COPPICE_OK;
    }
    int first = sheet->head != NULL ? sheet->first_headed : first_column(sheet->filled);
    first = first + 1 < sheet->width ? first : 0;
    bool is_backward = layout->arrow != NULL && layout->arrow->way == BACKWARD;
    columns[is_backward ? TO : FROM] = first;
    columns[is_backward ? FROM : TO] = column_after(sheet, first) + (layout->arrow != NULL);
    if (is_serial(sheet, first, true) && has_column(sheet->filled, first + 2) &&
        !is_among(table_heading(sheet, first + 1), "parent* manager* next* prev* pred* dep*") &&
        !is_among(table_heading(sheet, first + 2), MEASURES)) {
        return MALFORMED(sheet->input,
                         "column %d may hold vertices or number the edges; say --columns %d,%d or "
                         "--columns %d,%d, and add the column of any weights",
                         first + 1, first + 1, first + 2, first + 2, first + 3);
    }
    return COPPICE_OK;
}

typedef enum claim { NO_CLAIM, BY_NUMBERS, BY_HEADING, BY_NAME } claim;

/* To hold the weights. The column after the vertices has one unless it is clearly text, so that
 * weights that cannot be read are an error. */
static claim claim_of(const table *sheet, int column, int next, column_set numeric)
{
    cell heading = table_heading(sheet, column);
    bool is_text = has_column(sheet->words & ~sheet->numbers, column) || is_among(heading, REMARKS);
    bool has_numbers = has_column(numeric, column) || (column == next && !is_text);
    return is_among(heading, "weight weights") ? BY_NAME
           : is_among(heading, MEASURES)       ? BY_HEADING
           : has_numbers && heading.length > 0 && !is_serial(sheet, column, column < next)
               ? BY_NUMBERS
               : NO_CLAIM;
}

static coppice_status find_weights(arc_layout *layout, bool keeps_weights)
{
    const table *sheet = &layout->sheet;
    int *columns = layout->columns;
    int next = column_after(sheet, columns[FROM] > columns[TO] ? columns[FROM] : columns[TO]);
    column_set numeric = numeric_columns(sheet, sheet->first);
    bool is_next = has_column(sheet->filled, next) && next != layout->type_column &&
                   !is_serial(sheet, next, false) && !is_among(table_heading(sheet, next), REMARKS);
    columns[WEIGHT] = is_next ? next : NO_COLUMN;
    claim best = NO_CLAIM;
    bool has_rival = false;
    for (int c = 0; c < sheet->header.count; c++) {
        claim own =
            c != columns[FROM] && c != columns[TO] ? claim_of(sheet, c, next, numeric) : NO_CLAIM;
        has_rival = own > best ? false : has_rival || (own == best && own != NO_CLAIM);
        columns[WEIGHT] =
            own > best || (own == best && own >= BY_HEADING && c == next) ? c : columns[WEIGHT];
        best = own > best ? own : best;
    }
    if (keeps_weights && (best == BY_NUMBERS ? has_rival || columns[WEIGHT] < next
                                             : has_rival && columns[WEIGHT] != next)) {
        return MALFORMED(sheet->input,
                         "the weights may be under \"%s\"%s; say --columns %d,%d,%d with the right "
                         "column last, or --unweighted",
                         excerpt_of_all(table_heading(sheet, columns[WEIGHT]).text).text,
                         has_rival ? " or in a later column of numbers" : ", or absent",
                         columns[FROM] + 1, columns[TO] + 1, columns[WEIGHT] + 1);
    }
    return COPPICE_OK;
}

coppice_status find_arc_columns(arc_layout *layout, bool keeps_weights)
{
    table *sheet = &layout->sheet;
    for (int c = 0; c < sheet->header.count && c < SAMPLED_COLUMNS; c++) {
        if (is_among(sheet->header.cells[c], "type") &&
            is_among(sheet->first->cells[c], "directed undirected")) {
            layout->type_column = c;
        }
    }
    if (sheet->chosen_count > 0) {
        return table_find_columns(sheet, layout->columns);
    }
    TRY(find_ends(layout));
    TRY(refuse_other_notations(layout));
    return find_weights(layout, keeps_weights);
}
