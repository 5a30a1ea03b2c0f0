#include "formats/network/scenario_table.h"

#include "formats/text/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define TIMES "time timestamp time_stamp datetime date_time date hour hours day minute minutes"
#define LABELS TIMES " label name scenario case id no index step t h"

static column_kind kind_of(cell heading)
{
    static const char *const lists[LABEL] = {[KW] = "",
                                             [KVAR] = "",
                                             [SCALE] = "scale",
                                             [SLACK] = "v_slack v_slack_pu",
                                             [METER_BUS] = "bus node",
                                             [METER_KW] = "kw p_kw",
                                             [METER_KVAR] = "kvar q_kvar"};
    int role = role_of(heading, lists, LABEL);
    if (role < LABEL) {
        return (column_kind)role;
    }
    heading = trimmed_cell(heading);
    bool names_bus = heading.length >= 2 && heading.text[1] == '_' && !holds_any(heading, ",;\t");
    char letter = ascii_lower(*heading.text);
    return names_bus && letter == 'p' ? KW : names_bus && letter == 'q' ? KVAR : UNKNOWN;
}

static int count_known(const table_row *header, char separator)
{
    (void)separator;
    int known = 0;
    for (int c = 0; c < header->filled; c++) {
        known += kind_of(header->cells[c]) != UNKNOWN;
    }
    return known;
}

/* "p18" or "Q 18" is a load that was meant, even if its values are whole. */
static bool misspells_load(roster *buses, const char *heading)
{
    return *heading != '\0' && strchr("pPqQ", *heading) != NULL &&
           roster_find(buses, heading + 1 + strspn(heading + 1, " -.")) >= 0;
}

static void find_kinds(scenario_table *file)
{
    table *sheet = &file->sheet;
    int first = sheet->first_headed;
    bool is_labelled = false;
    for (int c = first; c < sheet->width; c++) {
        cell heading = table_heading(sheet, c);
        column_kind kind = kind_of(heading);
        if (sheet->chosen_count > 0 && !sheet->is_used[c]) {
            kind = SPARE;
        } else if (file->is_export && (kind < ARRAYS || kind == UNKNOWN)) {
            bool is_spare = heading.length == 0 || is_among(heading, LABELS);
            kind = is_among(heading, TIMES " label") ? LABEL : is_spare ? SPARE : UNKNOWN;
        } else if (kind == UNKNOWN &&
                   (is_among(heading, LABELS) ||
                    (c == first && !misspells_load(&file->buses, heading.text)))) {
            kind = LABEL;
        }
        file->kinds[c] = (uint8_t)kind;
        is_labelled |= kind == LABEL;
        file->has_times |= kind == LABEL && is_among(heading, TIMES);
    }
    if (!is_labelled && file->is_export && file->kinds[first] == UNKNOWN) {
        file->kinds[first] = LABEL;
    }
    /* pandas and R give their row labels no heading. */
    for (int c = 0; c < first; c++) {
        file->kinds[c] = c == first - 1 && !is_labelled && !file->is_export ? LABEL : SPARE;
    }
    for (int c = 0; c < sheet->width; c++) {
        sheet->is_used[c] = file->kinds[c] <= LABEL;
    }
}

coppice_status open_scenario_table(scenario_table *file, source *input,
                                   const coppice_table_options *options)
{
    static const table_form form = {"the columns to read", .fewest = 1,
                                    .most = INT_MAX,       .has_names = true,
                                    .needs_header = true,  .known = count_known};
    table *sheet = &file->sheet;
    TRY(table_open(sheet, input, &form, options));
    if (sheet->head == NULL || known_headings(sheet, &sheet->header) == 0) {
        return FAIL(
            COPPICE_MALFORMED_INPUT,
            "%s has no header with the columns scale, v_slack, p_BUS or q_BUS, or time, bus "
            "and kw; it starts with \"%s\". A column for each bus needs its unit: head it "
            "p_BUS if it holds kW",
            input->name, sight_row(sheet->top).shown.text);
    }
    for (int c = 0; c < sheet->width; c++) {
        column_kind kind = kind_of(table_heading(sheet, c));
        file->is_export |=
            kind >= ARRAYS && kind < LABEL && (sheet->chosen_count == 0 || sheet->is_used[c]);
    }
    file->kinds = NEW(&sheet->memory, uint8_t, sheet->width);
    if (file->kinds == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    find_kinds(file);
    static const char *const units[LABEL] = {
        [KW] = "kw",        [KVAR] = "kvar",   [SCALE] = "pu p_u",
        [SLACK] = "pu p_u", [METER_KW] = "kw", [METER_KVAR] = "kvar"};
    for (int c = 0; c < sheet->width; c++) {
        if (file->kinds[c] < LABEL && units[file->kinds[c]] != NULL) {
            TRY(table_require_unit(sheet, c, units[file->kinds[c]]));
        }
    }
    return COPPICE_OK;
}

static bool may_head_values(roster *buses, cell heading)
{
    heading_key key = key_of(heading);
    char *rest = key.text;
    for (char *word; (word = strsep(&rest, "_")) != NULL;) {
        if (is_among((cell){.text = word, .length = (uint32_t)strlen(word)},
                     "p q kw kvar mw mvar pu scale slack vslack")) {
            return true;
        }
    }
    return roster_find(buses, heading.text) >= 0;
}

/* A misspelt heading of values must not pass for one of remarks, or of labels. */
static coppice_status refuse_stray_number(scenario_table *file, int column)
{
    cell heading = table_heading(&file->sheet, column);
    bool is_label = file->kinds[column] == LABEL;
    if (is_label && (heading.length == 0 || is_among(heading, LABELS))) {
        return COPPICE_OK;
    }
    cell given = file->sheet.row.cells[column];
    if (ascii_lower(*heading.text) == 'u' && is_among(heading, "unit units") && given.length > 0 &&
        !is_among(given, "kw kw_kvar pu p_u")) {
        return MALFORMED(file->sheet.input, "the unit \"%s\" is not converted; give kW",
                         excerpt_of(given.text, given.length).text);
    }
    cell_number found = number_in(given, '\0');
    if (isnan(found.value) ||
        (is_label && !found.mark && !may_head_values(&file->buses, heading))) {
        return COPPICE_OK;
    }
    return MALFORMED(file->sheet.input,
                     "column %d, \"%s\", is unknown, and holds numbers; the known ones are %s. To "
                     "pass it over, name the others with --columns",
                     column + 1, excerpt_of_all(heading.text).text,
                     file->is_export ? "time, bus, kw and kvar"
                                     : "label, scale, v_slack, p_BUS and q_BUS");
}

/* "Max" may well name a case, but not a time. */
static coppice_status add_to_label(scenario_table *file, int column, size_t *length)
{
    table *sheet = &file->sheet;
    const char *text = cut_out(&sheet->row.cells[column]);
    cell given = sheet->row.cells[column];
    if (given.length == 0 && table_heading(sheet, column).length > 0) {
        return MALFORMED(sheet->input, "the cell under \"%s\" is empty",
                         excerpt_of_all(table_heading(sheet, column).text).text);
    }
    file->has_times |= is_digit(*text);
    if (!is_digit(*text) &&
        (is_among(given, "total totals grand_total sum") ||
         (file->has_times && is_among(given, "average avg mean median max maximum min minimum")))) {
        return MALFORMED(sheet->input,
                         "\"%s\" looks like a row of sums or statistics; delete it, or label it "
                         "otherwise",
                         excerpt_of_all(text).text);
    }
    TRY(make_room(&file->label, &file->label_capacity, (int64_t)(*length + given.length) + 1, 1));
    *length =
        (size_t)(stpcpy(stpcpy(file->label + *length, *length > 0 ? " " : ""), text) - file->label);
    return COPPICE_OK;
}

coppice_status next_scenario_row(scenario_table *file)
{
    TRY(table_next_row(&file->sheet));
    TRY(make_room(&file->label, &file->label_capacity, 0, 1));
    *file->label = '\0';
    size_t length = 0;
    for (int c = 0; c < file->sheet.width && !file->sheet.ended; c++) {
        if (file->kinds[c] == LABEL || file->kinds[c] == UNKNOWN) {
            TRY(refuse_stray_number(file, c));
            TRY(file->kinds[c] == LABEL ? add_to_label(file, c, &length) : COPPICE_OK);
        }
    }
    return COPPICE_OK;
}

void close_scenario_table(scenario_table *file)
{
    table_close(&file->sheet);
    roster_release(&file->buses);
    free(file->label);
}
