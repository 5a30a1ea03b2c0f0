/* Scenarios from a table with a row for each, or from a meter export. */
#include "algorithms/caller/network.h"
#include "formats/network/meters.h"
#include "formats/text/lookalikes.h"

#include <coppice/network_io.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES_AT_ONCE = 1 << 23 };

struct coppice_scenario_file {
    source input;
    scenario_table rows;
    meter_export meters;
    roster folded;         /* the buses' names, once a heading needs them */
    int64_t *folded_buses; /* for each of those; -1 if several share it */
    int64_t *places;       /* of each column in its array's row */
    int64_t widths[ARRAYS];
    int32_t *column_buses[2];
    int64_t given; /* scenarios so far */
    arena batch;
};

static coppice_status fold_buses(coppice_scenario_file *file)
{
    const roster *buses = &file->rows.buses;
    file->folded_buses = NEW(&file->rows.sheet.memory, int64_t, buses->count);
    TRY(file->folded_buses != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    folding_room room;
    for (int64_t bus = 0, number = 0; bus < buses->count; bus++) {
        int64_t known = file->folded.count;
        TRY(roster_enter(&file->folded, fold_name(buses->names[bus], &room), &number));
        file->folded_buses[number] = number == known ? bus : -1;
    }
    return COPPICE_OK;
}

/* A heading in capitals still names its bus, unless it fits several. -1 if it names none. */
static coppice_status find_bus(coppice_scenario_file *file, const char *name, int64_t *bus)
{
    *bus = roster_find(&file->rows.buses, name);
    if (*bus < 0) {
        TRY(file->folded_buses == NULL ? fold_buses(file) : COPPICE_OK);
        folding_room room;
        int64_t number = roster_find(&file->folded, fold_name(name, &room));
        *bus = number >= 0 ? file->folded_buses[number] : -1;
    }
    return COPPICE_OK;
}

static coppice_status place_column(coppice_scenario_file *file, int column, uint8_t *taken)
{
    const char *heading = table_heading(&file->rows.sheet, column).text;
    unsigned kind = file->rows.kinds[column];
    int64_t bus = 0;
    TRY(kind <= KVAR ? find_bus(file, heading + 2, &bus) : COPPICE_OK);
    if (bus < 0 || taken[bus] >> kind & 1) {
        return MALFORMED(&file->input, "the column \"%s\" %s", excerpt_of_all(heading).text,
                         bus < 0 ? "is for a bus that the network lacks"
                                 : "repeats an earlier one");
    }
    taken[bus] |= (uint8_t)(1U << kind);
    file->places[column] = file->widths[kind]++;
    if (kind <= KVAR) {
        file->column_buses[kind][file->places[column]] = (int32_t)bus;
    }
    return COPPICE_OK;
}

static coppice_status place_columns(coppice_scenario_file *file)
{
    table *sheet = &file->rows.sheet;
    uint8_t *taken = NEW(&sheet->memory, uint8_t, file->rows.buses.count + 1);
    file->places = NEW(&sheet->memory, int64_t, sheet->width);
    if (sheet->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int c = 0; c < sheet->width; c++) {
        TRY(file->rows.kinds[c] < ARRAYS ? place_column(file, c, taken) : COPPICE_OK);
    }
    return COPPICE_OK;
}

static coppice_status list_buses(coppice_scenario_file *file, const coppice_network *network)
{
    for (int64_t bus = 0; bus < network->buses; bus++) {
        int64_t number = 0;
        bus_label label = label_of_bus(network, bus);
        TRY(roster_enter(&file->rows.buses,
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
                                const coppice_network *network,
                                const coppice_table_options *options)
{
    table *sheet = &file->rows.sheet;
    TRY(source_open(&file->input, path));
    TRY(list_buses(file, network));
    TRY(open_scenario_table(&file->rows, &file->input, options));
    bool is_export = file->rows.is_export;
    TRY(is_export ? read_meters(&file->rows, &file->meters) : COPPICE_OK);
    int32_t *buses =
        NEW(&sheet->memory, int32_t, is_export ? file->meters.count : 2L * sheet->width);
    if (buses == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    file->column_buses[KW] = buses;
    file->column_buses[KVAR] = is_export ? buses : buses + sheet->width;
    for (int64_t m = 0; m < file->meters.count; m++) {
        buses[m] = file->meters.meters[m].bus;
    }
    file->widths[KW] = file->meters.count;
    file->widths[KVAR] = file->meters.has_kvar ? file->meters.count : 0;
    return is_export ? COPPICE_OK : place_columns(file);
}

coppice_status coppice_scenario_file_open(const char *path, const coppice_network *network,
                                          coppice_scenario_file **file)
{
    return coppice_scenario_file_open_with(path, network, NULL, file, NULL);
}

coppice_status coppice_scenario_file_open_with(const char *path, const coppice_network *network,
                                               const coppice_table_options *options,
                                               coppice_scenario_file **file,
                                               coppice_file_info *info)
{
    if (path == NULL || network == NULL || file == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the path, the network or the place for the file is NULL");
    }
    *file = NULL;
    coppice_network ours;
    TRY(read_sized(&ours, sizeof ours, network, "coppice_network"));
    coppice_scenario_file *opened = allocate(1, sizeof *opened);
    coppice_status status =
        opened != NULL ? open_file(opened, path, &ours, options) : COPPICE_OUT_OF_MEMORY;
    status = status == COPPICE_OK ? table_describe(&opened->rows.sheet, info) : status;
    if (status == COPPICE_OK) {
        *file = opened;
    } else {
        coppice_scenario_file_close(opened);
    }
    return status;
}

static coppice_status take_row(coppice_scenario_file *file, double *const *arrays, int64_t row,
                               const char **label)
{
    table *sheet = &file->rows.sheet;
    char count[24];
    snprintf(count, sizeof count, "%lld", (long long)file->given + row + 1);
    const char *text = *file->rows.label != '\0' ? file->rows.label : count;
    for (int c = 0; c < sheet->width; c++) {
        int kind = file->rows.kinds[c];
        if (kind < ARRAYS) {
            TRY(table_number(sheet, c, &arrays[kind][row * file->widths[kind] + file->places[c]]));
        }
        /* No voltage in pu runs into thousands. */
        if (kind == SLACK && strchr(cut_out(&sheet->row.cells[c]), '.') != NULL) {
            sheet->marks.is_borne_out[0] = true;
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
         *count < most && !file->rows.sheet.ended && label_bytes < LONGEST_LINE;) {
        TRY(next_scenario_row(&file->rows));
        if (!file->rows.sheet.ended) {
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
    int64_t count = file->rows.is_export ? take_times(file, most, arrays, names) : 0;
    TRY(!file->rows.is_export ? take_rows(file, most, arrays, names, &count) : COPPICE_OK);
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
        close_scenario_table(&file->rows);
        release_meters(&file->meters);
        roster_release(&file->folded);
        arena_release(&file->batch);
        free(file);
    }
}
