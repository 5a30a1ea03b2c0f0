#include "formats/network/meters.h"

#include "formats/network/bus_names.h"
#include "runtime/machine/host_memory.h"

#include <math.h>
#include <stdlib.h>

static coppice_status find_columns(const scenario_table *file, int *columns)
{
    for (int kind = 0; kind <= SPARE; kind++) {
        columns[kind] = NO_COLUMN;
    }
    for (int c = 0; c < file->sheet.width; c++) {
        if (file->kinds[c] < LABEL && columns[file->kinds[c]] != NO_COLUMN) {
            return MALFORMED(file->sheet.input,
                             "the column \"%s\" repeats an earlier one; see --columns",
                             excerpt_of_all(table_heading(&file->sheet, c).text).text);
        }
        columns[file->kinds[c]] = c;
    }
    return columns[LABEL] >= 0 && columns[METER_BUS] >= 0 && columns[METER_KW] >= 0
               ? COPPICE_OK
               : MALFORMED(file->sheet.input, "a meter export needs the columns time, bus and kw");
}

static coppice_status require_complete(const table *sheet, const roster *buses,
                                       const meter_export *all)
{
    for (int64_t m = 0; m < all->count; m++) {
        for (int64_t time = 0; time < all->times.count; time++) {
            if (time >= all->meters[m].capacity || isnan(all->meters[m].readings[time][0])) {
                return FAIL(
                    COPPICE_MALFORMED_INPUT,
                    "%s: bus %s has no reading at %s; a metered bus needs one at every time",
                    sheet->input->name, excerpt_of_all(buses->names[all->meters[m].bus]).text,
                    excerpt_of_all(all->times.names[time]).text);
            }
        }
    }
    return COPPICE_OK;
}

typedef struct meter_reader {
    scenario_table *file;
    int columns[SPARE + 1]; /* by their kind */
    int32_t *meter_at;      /* by bus, from 1 */
    int64_t room;           /* in all meters */
} meter_reader;

static coppice_status read_reading(meter_reader *reader, meter_export *all)
{
    table *sheet = &reader->file->sheet;
    const char *name = NULL;
    TRY(take_bus_name(sheet, reader->columns[METER_BUS], &name));
    int64_t bus = roster_find(&reader->file->buses, name);
    if (bus < 0) {
        return MALFORMED(sheet->input, "the network has no bus %s", excerpt_of_all(name).text);
    }
    int64_t time = 0;
    TRY(roster_enter(&all->times, reader->file->label, &time));
    if (reader->meter_at[bus] == 0) {
        all->meters[all->count].bus = (int32_t)bus;
        reader->meter_at[bus] = (int32_t)++all->count;
    }
    meter *own = &all->meters[reader->meter_at[bus] - 1];
    int64_t known = own->capacity;
    TRY(make_room(&own->readings, &own->capacity, time, sizeof *own->readings));
    for (; known < own->capacity; known++, reader->room++) {
        own->readings[known][0] = NAN;
    }
    if (!isnan(own->readings[time][0])) {
        return MALFORMED(
            sheet->input,
            "bus %s has a second reading at %s; add up its meters, and tell a repeated hour apart",
            excerpt_of_all(name).text, excerpt_of_all(all->times.names[time]).text);
    }
    TRY(table_number(sheet, reader->columns[METER_KW], &own->readings[time][0]));
    return all->has_kvar ? table_number(sheet, reader->columns[METER_KVAR], &own->readings[time][1])
                         : COPPICE_OK;
}

coppice_status read_meters(scenario_table *file, meter_export *all)
{
    table *sheet = &file->sheet;
    const roster *buses = &file->buses;
    meter_reader reader = {file, .meter_at = NEW(&sheet->memory, int32_t, buses->count)};
    all->meters = allocate(buses->count, sizeof *all->meters);
    if (reader.meter_at == NULL || all->meters == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(find_columns(file, reader.columns));
    all->has_kvar = reader.columns[METER_KVAR] >= 0;
    TRY(next_scenario_row(file));
    while (!sheet->ended) {
        int64_t before = reader.room;
        TRY(read_reading(&reader, all));
        /* The meters grow a little at a time, so their sum is watched. */
        TRY(before >> 22 != reader.room >> 22
                ? require_host_memory("the meter readings", 16.0 * (1 << 23))
                : COPPICE_OK);
        TRY(next_scenario_row(file));
    }
    return require_complete(sheet, buses, all);
}

void release_meters(meter_export *all)
{
    for (int64_t m = 0; m < all->count; m++) {
        free(all->meters[m].readings);
    }
    free(all->meters);
    roster_release(&all->times);
}
