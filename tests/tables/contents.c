/* What a table holds: the columns of its records, then spare ones and the labels of its rows. */
#include "tests/tables/drawn.h"

static int below(drawn_table *table, int limit)
{
    return draw_below(&table->random, limit);
}

static column *add_column(drawn_table *table, const char *known, const char *unknown)
{
    column *added = &table->columns[table->width++];
    added->role = table->roles++;
    SET_CELL(added->heading, "%s", table->headings == KNOWN ? known : unknown);
    return added;
}

static void fill_numbers(drawn_table *table, column *numbers, const char *unit, bool has_signs)
{
    static const char *const formats[] = {"%.0f", "%.3f", "%.1f", "%.2f", "%.6g", "%.4E"};
    int early = below(table, 2);
    int usual = below(table, COUNT_OF(formats));
    double largest = (double[]){9, 99, 999, 9999, 3e6}[below(table, 5)];
    numbers->holds_numbers = true;
    SET_CELL(numbers->unit, "%s", unit);
    for (int r = 0; r < table->rows; r++) {
        double value = draw_between(&table->random, 1, largest);
        SET_CELL(numbers->cells[r], formats[r < table->telling_row ? early : usual],
                 has_signs && one_in(table, 5) ? -value : value);
    }
}

static void name_vertex(const drawn_table *table, int vertex, char *name)
{
    static const char *const names[] = {"Bonn", "mill",     "b",       "Köln",       "n",
                                        "farm", "New York", "Ely, UK", "St. Mary's", "6\" pipe"};
    int count = COUNT_OF(names);
    if (!table->has_names || vertex < table->telling_row / 2) {
        SET_CELL(name, "%d", vertex + 1);
    } else {
        SET_CELL(name, vertex < count ? "%s" : "%s%d", names[vertex % count], vertex);
    }
}

static void add_tree(drawn_table *table, int pairs_known)
{
    static const char *const pairs[][4] = {{"from", "to", "left", "right"},
                                           {"from_bus", "to_bus", "von", "nach"},
                                           {"source", "target", "node1", "node2"},
                                           {"src", "dst", "first stop", "last stop"}};
    const char *const *pair = pairs[below(table, pairs_known)];
    column *from = add_column(table, pair[0], pair[2]);
    column *to = add_column(table, pair[1], pair[3]);
    int first = below(table, 8);
    table->has_names = one_in(table, 2);
    for (int r = 0; r < table->rows; r++) {
        name_vertex(table, first + below(table, r + 1), from->cells[r]);
        name_vertex(table, first + r + 1, to->cells[r]);
    }
}

static void draw_edges(drawn_table *table)
{
    add_tree(table, 4);
    if (!one_in(table, 3)) {
        const char *heading = ONE_OF(table, "weight", "length", "cost", "distance (km)");
        fill_numbers(table, add_column(table, heading, "minutes"), "km", false);
    }
}

static void draw_vectors(drawn_table *table)
{
    static const char *const headings[][2] = {{"b", "load"}, {"b2", "wind load"}, {"b3", "case 3"}};
    for (int c = 0, count = 1 + below(table, 3); c < count; c++) {
        fill_numbers(table, add_column(table, headings[c][0], headings[c][1]), "kN", true);
    }
}

static void draw_matrix(drawn_table *table)
{
    bool is_short = one_in(table, 2);
    column *rows = add_column(table, is_short ? "i" : "row", "Zeile");
    column *columns = add_column(table, is_short ? "j" : "col", "Spalte");
    fill_numbers(table, add_column(table, "value", "stiffness"), "N/m", true);
    for (int r = 0; r < table->rows; r++) {
        SET_CELL(rows->cells[r], "%d", r / 2 + 1 + r % 2);
        SET_CELL(columns->cells[r], "%d", r % 2 == 0 ? r / 2 + 1 : 1 + below(table, r / 2 + 1));
    }
}

/* A column of dimensions, or two of shapes. */
static void draw_chain(drawn_table *table)
{
    bool has_shapes = table->rows == 1 || one_in(table, 2);
    column *rows = add_column(table, has_shapes ? "rows" : "dimension", "m");
    column *columns = has_shapes ? add_column(table, ONE_OF(table, "cols", "columns"), "n") : NULL;
    int largest = one_in(table, 3) ? 5000 : 90;
    for (int r = 0, next = 2 + below(table, largest); r < table->rows; r++) {
        rows->holds_numbers = true;
        SET_CELL(rows->cells[r], "%d", next);
        next = 2 + below(table, largest);
        if (has_shapes) {
            columns->holds_numbers = true;
            SET_CELL(columns->cells[r], "%d", next);
        }
    }
}

static void draw_branches(drawn_table *table)
{
    add_tree(table, 2);
    fill_numbers(table, add_column(table, ONE_OF(table, "r_ohm", "R (Ω)"), "Rs"), "ohm", false);
    fill_numbers(table, add_column(table, ONE_OF(table, "x_ohm", "X [ohm]"), "Xs"), "ohm", false);
    fill_numbers(table, add_column(table, ONE_OF(table, "p_kw", "P (kW)"), "real"), "kW", true);
    fill_numbers(table, add_column(table, "q_kvar", "reactive"), "kvar", true);
}

static void add_times(drawn_table *table, int rows_each)
{
    const char *format = ONE_OF(table, "2026-06-01 %02d:%02d", "2026-06-01T%02d:%02d:00", "%d:%02d",
                                "01.06.2026 %02d:%02d", "6/1/2026 %d:%02d");
    column *times = add_column(table, ONE_OF(table, "time", "timestamp"), "");
    for (int r = 0; r < table->rows; r++) {
        SET_CELL(times->cells[r], format, r / rows_each / 12, r / rows_each % 12 * 5);
    }
}

static void draw_scenarios(drawn_table *table)
{
    table->headings = KNOWN; /* nothing else says what a column holds */
    table->has_names = !one_in(table, 4);
    if (table->has_names) {
        add_times(table, 1);
    }
    int parts = 1 + below(table, 7);
    for (int k = 0; k < 3; k++) {
        if (parts >> k & 1) {
            column *added = add_column(table, (const char *[]){"scale", "p_1", "q_2"}[k], "");
            fill_numbers(table, added, (const char *[]){"pu", "kW", "kvar"}[k], k > 0);
        }
    }
}

static void draw_meters(drawn_table *table)
{
    table->headings = KNOWN;
    table->has_names = true;
    int meters = 2 - table->rows % 2;
    add_times(table, meters);
    column *buses = add_column(table, "bus", "");
    for (int r = 0; r < table->rows; r++) {
        SET_CELL(buses->cells[r], "%s", r % meters == 0 ? "2" : "mill");
    }
    fill_numbers(table, add_column(table, "kw", ""), "kW", true);
    if (one_in(table, 2)) {
        fill_numbers(table, add_column(table, "kvar", ""), "kvar", true);
    }
}

static column *insert_spare(drawn_table *table, int place, const char *heading)
{
    column *spare = &table->columns[place];
    memmove(spare + 1, spare, (size_t)(table->width++ - place) * sizeof *spare);
    *spare = (column){.role = SPARE};
    SET_CELL(spare->heading, "%s", heading);
    return spare;
}

/* Where headings do not tell, a spare column stands last. Any column of numbers is a vector. */
static void add_spare(drawn_table *table)
{
    int first = table->kind == SCENARIOS;
    int place =
        table->headings == KNOWN ? first + below(table, table->width + 1 - first) : table->width;
    if (table->kind != VECTORS && one_in(table, 2)) {
        fill_numbers(table, insert_spare(table, place, ONE_OF(table, "year", "lanes")), "", false);
        table->has_twin |= (table->kind == EDGES && table->roles == 2) ||
                           (table->kind == CHAIN && table->headings != KNOWN);
        table->is_ordinary &= table->headings == KNOWN && table->kind < SCENARIOS;
        return;
    }
    column *remarks = insert_spare(table, place, ONE_OF(table, "remark", "note", "checked by"));
    for (int r = table->telling_row; r < table->rows; r++) {
        SET_CELL(remarks->cells[r], "%s",
                 ONE_OF(table, "ok", "new", "see map", "old, worn", "a; b", "3 phases", ""));
    }
    SET_CELL(remarks->cells[table->rows - 1], "%s", "ok");
    table->is_ordinary &= table->headings == KNOWN;
}

/* pandas and R give them no heading. */
static void add_row_labels(drawn_table *table)
{
    const char *usual = table->kind == VECTORS ? "node" : "No";
    /* With a heading they would be part of a scenario's name. */
    const char *heading = table->headings == NUMBERED || table->kind == SCENARIOS
                              ? ""
                              : ONE_OF(table, "", "", "id", usual);
    const char *format = one_in(table, 3) ? "L%d" : "%d";
    column *labels = insert_spare(table, 0, heading);
    for (int r = 0, first = below(table, 2); r < table->rows; r++) {
        SET_CELL(labels->cells[r], format, first + r);
    }
    bool is_bare = table->headings == UNHEADED;
    table->has_twin |= is_bare && (table->kind == EDGES || *format == '%');
    table->is_ordinary &= table->headings == KNOWN;
}

void draw_table(drawn_table *table, table_kind kind, int seed)
{
    static void (*const draw_records[])(drawn_table *) = {draw_edges, draw_vectors,  draw_matrix,
                                                          draw_chain, draw_branches, draw_scenarios,
                                                          draw_meters};
    *table = (drawn_table){.random = {(uint64_t)seed * COUNT_OF(draw_records) + kind}, kind};
    table->headings = (heading_style[]){
        KNOWN, KNOWN, KNOWN, UNKNOWN, UNHEADED, UNHEADED, NUMBERED}[below(table, 7)];
    bool is_long = one_in(table, 6);
    table->rows = is_long ? 140 + below(table, 60) : 1 + below(table, one_in(table, 4) ? 30 : 5);
    table->telling_row = is_long && !one_in(table, 3) ? 130 + below(table, 10) : 0;
    draw_records[kind](table);
    table->is_ordinary = table->headings == KNOWN ||
                         (table->headings != NUMBERED && kind <= MATRIX && table->roles > 2) ||
                         (table->headings != NUMBERED && table->roles == 1);
    if (table->headings == KNOWN && kind != VECTORS && kind != SCENARIOS && one_in(table, 5)) {
        column *other = &table->columns[below(table, table->width)];
        table->columns[table->width] = *other;
        *other = table->columns[0];
        table->columns[0] = table->columns[table->width];
    }
    for (int k = 0; k < 2 && one_in(table, 4); k++) {
        add_spare(table);
    }
    for (int c = 0; c < table->width && table->headings == NUMBERED; c++) {
        SET_CELL(table->columns[c].heading, "%d", c);
    }
    /* Those of scenarios without times would be their names. */
    if (one_in(table, 5) && (kind != SCENARIOS || table->has_names)) {
        add_row_labels(table);
    }
}
