/* Scenarios from a table with a row for each, or from a meter export. */
#include "algorithms/caller/network.h"
#include "formats/network/meters.h"

#include <coppice/network_io.h>

#include <stdlib.h>
#include <string.h>

/* What a column holds. The first four are arrays of the scenarios. */
enum { KW, KVAR, SCALE, SLACK, ARRAYS, LABEL = ARRAYS, UNUSED, UNKNOWN };

enum { MOST_VALUES_AT_ONCE = 1 << 23 };

static const char EXPECTED[] = "the columns scale, v_slack, p_BUS or q_BUS, or time, bus and kw";
static const char USUAL_LABELS[] = "label name scenario case id no index step t time timestamp "
                                   "date datetime hour hours day minute minutes h";

typedef struct column_use {
    int kind;
    int64_t place; /* in its array's row */
} column_use;

struct coppice_scenario_file {
    source input;
    sheet table;
    roster buses;
    meter_export meters;
    column_use *uses; /* NULL for a meter export */
    int64_t widths[ARRAYS];
    int32_t *column_buses[2];
    int64_t given; /* scenarios so far */
    arena batch;
};

static int kind_of(const char *heading)
{
    heading_key key = key_of_heading(heading);
    bool names_bus = *heading != '\0' && heading[1] == '_' && strpbrk(heading, ",;\t") == NULL;
    return strcmp(key.text, "scale") == 0            ? SCALE
           : key_is_among(key, "v_slack v_slack_pu") ? SLACK
           : names_bus && strchr("pP", *heading)     ? KW
           : names_bus && strchr("qQ", *heading)     ? KVAR
           : *heading == '\0'                        ? UNUSED
                                                     : UNKNOWN;
}

static bool is_heading(const char *heading)
{
    return kind_of(heading) < ARRAYS || is_meter_heading(heading);
}

static coppice_status add_column(coppice_scenario_file *file, const char *heading, column_use *use,
                                 uint8_t *taken)
{
    excerpt shown = excerpt_of_all(heading);
    if (use->kind == UNKNOWN) {
        return MALFORMED(&file->input,
                         "the column \"%s\" is unknown; after one of labels there may be scale, "
                         "v_slack, p_BUS and q_BUS",
                         shown.text);
    }
    if (use->kind >= ARRAYS) {
        return COPPICE_OK;
    }
    int64_t bus = use->kind <= KVAR ? roster_find(&file->buses, heading + 2) : 0;
    if (bus < 0) {
        return MALFORMED(&file->input, "the column \"%s\" is for a bus that the network lacks",
                         shown.text);
    }
    if (taken[bus] >> use->kind & 1) {
        return MALFORMED(&file->input, "the column \"%s\" repeats an earlier one", shown.text);
    }
    taken[bus] |= (uint8_t)(1U << (unsigned)use->kind);
    use->place = file->widths[use->kind]++;
    if (use->kind <= KVAR) {
        file->column_buses[use->kind][use->place] = (int32_t)bus;
    }
    return COPPICE_OK;
}

/* "p18" or "Q 18" is a load that was meant, even if its values are whole. */
static bool may_head_labels(roster *buses, const char *heading)
{
    return kind_of(heading) == UNKNOWN &&
           !(strchr("pPqQ", *heading) != NULL &&
             roster_find(buses, heading + 1 + strspn(heading + 1, " -.")) >= 0);
}

static coppice_status find_uses(coppice_scenario_file *file)
{
    sheet *table = &file->table;
    uint8_t *taken = NEW(&table->memory, uint8_t, file->buses.count);
    file->uses = NEW(&table->memory, column_use, table->columns);
    if (table->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int64_t first = 0;
    while (*table->headings[first] == '\0') {
        first++;
    }
    /* pandas and R give their row labels no heading. */
    int64_t label = may_head_labels(&file->buses, table->headings[first]) ? first : first - 1;
    bool has_label = label == first;
    for (int64_t c = 0; c < table->columns; c++) {
        bool is_late_label =
            !has_label && key_is_among(key_of_heading(table->headings[c]), USUAL_LABELS);
        has_label |= is_late_label;
        file->uses[c].kind = c <= label || is_late_label ? LABEL : kind_of(table->headings[c]);
        TRY(add_column(file, table->headings[c], &file->uses[c], taken));
    }
    return COPPICE_OK;
}

static coppice_status list_buses(coppice_scenario_file *file, const coppice_network *network)
{
    for (int64_t bus = 0; bus < network->buses; bus++) {
        int64_t number = 0;
        bus_label label = label_of_bus(network, bus);
        TRY(roster_enter(&file->buses,
                         network->name != NULL && network->name[bus] != NULL ? network->name[bus]
                                                                             : label.text,
                         &number));
        if (number != bus) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "two buses are named %s", label.text);
        }
    }
    return COPPICE_OK;
}

static coppice_status open_file(coppice_scenario_file *file, const char *path,
                                const coppice_network *network)
{
    sheet *table = &file->table;
    TRY(source_open(&file->input, path));
    TRY(list_buses(file, network));
    table->input = &file->input;
    TRY(sheet_find_header(table, is_heading, 1, EXPECTED));
    bool is_export = false;
    for (int64_t c = 0; c < table->columns; c++) {
        is_export |= is_meter_heading(table->headings[c]);
    }
    TRY(is_export ? read_meters(table, &file->buses, &file->meters) : COPPICE_OK);
    int32_t *buses =
        NEW(&table->memory, int32_t, is_export ? file->meters.count : 2 * table->columns);
    if (buses == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    file->column_buses[KW] = buses;
    file->column_buses[KVAR] = is_export ? buses : buses + table->columns;
    for (int64_t m = 0; m < file->meters.count; m++) {
        buses[m] = file->meters.meters[m].bus;
    }
    file->widths[KW] = file->meters.count;
    file->widths[KVAR] = file->meters.has_kvar ? file->meters.count : 0;
    return is_export ? COPPICE_OK : find_uses(file);
}

coppice_status coppice_scenario_file_open(const char *path, const coppice_network *network,
                                          coppice_scenario_file **file)
{
    if (path == NULL || network == NULL || file == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the path, the network or the place for the file is NULL");
    }
    *file = NULL;
    coppice_network ours;
    TRY(read_sized(&ours, sizeof ours, network, "coppice_network"));
    coppice_scenario_file *opened = allocate(1, sizeof *opened);
    coppice_status status = opened != NULL ? open_file(opened, path, &ours) : COPPICE_OUT_OF_MEMORY;
    if (status == COPPICE_OK) {
        *file = opened;
    } else {
        coppice_scenario_file_close(opened);
    }
    return status;
}

static bool may_head_values(roster *buses, const char *heading)
{
    heading_key key = key_of_heading(heading);
    char *rest = key.text;
    for (const char *word; (word = strsep(&rest, "_")) != NULL;) {
        if (key_is_among(key_of_heading(word), "p q kw kvar mw mvar pu scale slack vslack")) {
            return true;
        }
    }
    return roster_find(buses, heading) >= 0;
}

/* A misspelt first heading must not pass for one of labels, nor a row of sums for a scenario. */
static coppice_status accept_label(coppice_scenario_file *file, int64_t column)
{
    const char *heading = file->table.headings[column];
    cell label = file->table.cells[column];
    TRY(*heading != '\0' ? sheet_require_filled(&file->table, column) : COPPICE_OK);
    if (*heading != '\0' && is_number_cell(label) &&
        !key_is_among(key_of_heading(heading), USUAL_LABELS) &&
        (strpbrk(label.text, ".,") != NULL || may_head_values(&file->buses, heading))) {
        return MALFORMED(&file->input,
                         "the column \"%s\" is unknown, and holds numbers; if they are labels, "
                         "head it \"label\"",
                         excerpt_of_all(heading).text);
    }
    return sheet_refuse_sums(&file->table, column);
}

static coppice_status take_row(coppice_scenario_file *file, double *const *arrays, int64_t row,
                               const char **label)
{
    sheet *table = &file->table;
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)file->given + row + 1);
    const char *text = number;
    for (int64_t c = 0; c < table->columns; c++) {
        column_use use = file->uses[c];
        if (use.kind < ARRAYS) {
            TRY(sheet_number(table, c,
                             &arrays[use.kind][row * file->widths[use.kind] + use.place]));
            /* No voltage in pu runs into thousands. */
            table->marks.point_is_decimal |=
                use.kind == SLACK && strchr(table->cells[c].text, '.') != NULL;
        } else if (use.kind == LABEL) {
            TRY(accept_label(file, c));
            text = table->cells[c].length > 0 ? table->cells[c].text : text;
        } else if (table->cells[c].length > 0) {
            return MALFORMED(&file->input, "column %lld has a value, but no heading",
                             (long long)c + 1);
        }
    }
    if (arrays[SLACK] != NULL && !(arrays[SLACK][row] > 0 && arrays[SLACK][row] < 2)) {
        return MALFORMED(&file->input, "v_slack is in pu, between 0 and 2, not %g",
                         arrays[SLACK][row]);
    }
    char *copy = NEW(&file->batch, char, (int64_t)strlen(text) + 1);
    *label = copy != NULL ? memcpy(copy, text, strlen(text) + 1) : NULL;
    return copy != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

static coppice_status take_rows(coppice_scenario_file *file, int64_t most, double *const *arrays,
                                const char **labels, int64_t *count)
{
    for (size_t label_bytes = 0;
         *count < most && !file->table.ended && label_bytes < LONGEST_LINE;) {
        TRY(sheet_next_row(&file->table));
        if (!file->table.ended) {
            TRY(take_row(file, arrays, *count, &labels[*count]));
            label_bytes += strlen(labels[(*count)++]);
        }
    }
    return COPPICE_OK;
}

static int64_t take_times(const coppice_scenario_file *file, int64_t most, double *const *arrays,
                          const char **labels)
{
    const meter_export *all = &file->meters;
    int64_t count = 0;
    for (; count < most && file->given + count < all->times.count; count++) {
        labels[count] = all->times.names[file->given + count];
        for (int kind = KW; kind <= KVAR; kind++) {
            for (int64_t m = 0; m < file->widths[kind]; m++) {
                arrays[kind][count * all->count + m] =
                    all->meters[m].readings[file->given + count][kind];
            }
        }
    }
    return count;
}

coppice_status coppice_scenario_file_next(coppice_scenario_file *file, int64_t most,
                                          coppice_scenarios *scenarios, const char *const **labels)
{
    if (file == NULL || most < 1 || labels == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "reading scenarios needs a file, a count and a place for the labels");
    }
    arena_release(&file->batch);
    int64_t fitting = 1 + MOST_VALUES_AT_ONCE / (file->widths[KW] + file->widths[KVAR] + 16);
    most = most < fitting ? most : fitting;
    double *arrays[ARRAYS];
    for (int kind = 0; kind < ARRAYS; kind++) {
        arrays[kind] =
            file->widths[kind] > 0 ? NEW(&file->batch, double, most * file->widths[kind]) : NULL;
    }
    const char **names = NEW(&file->batch, const char *, most);
    if (file->batch.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int64_t count = file->uses == NULL ? take_times(file, most, arrays, names) : 0;
    TRY(file->uses != NULL ? take_rows(file, most, arrays, names, &count) : COPPICE_OK);
    file->given += count;
    if (file->given == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s has a header, but no scenario", file->input.name);
    }
    *labels = names;
    coppice_scenarios found = {.count = count,
                               .kw = {arrays[KW], file->column_buses[KW], file->widths[KW]},
                               .kvar = {arrays[KVAR], file->column_buses[KVAR], file->widths[KVAR]},
                               .scale = arrays[SCALE],
                               .slack_pu = arrays[SLACK]};
    return write_sized(scenarios, &found, sizeof found, "coppice_scenarios");
}

void coppice_scenario_file_close(coppice_scenario_file *file)
{
    if (file != NULL) {
        source_close(&file->input);
        sheet_release(&file->table);
        roster_release(&file->buses);
        release_meters(&file->meters);
        arena_release(&file->batch);
        free(file);
    }
}
