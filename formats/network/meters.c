#include "formats/network/meters.h"

#include "runtime/machine/host_memory.h"

#include <math.h>
#include <stdlib.h>

enum { BUS, KW, KVAR, TIME, ROLES };

static const char *const headings[ROLES] = {
    "bus node", "kw p_kw", "kvar q_kvar",
    "time timestamp time_stamp datetime date_time date label"};

bool is_meter_heading(const char *heading)
{
    return role_of_heading(heading, headings, ROLES) < TIME;
}

static coppice_status find_columns(const sheet *table, int64_t *columns)
{
    for (int64_t c = 0; c < table->columns; c++) {
        const char *heading = table->headings[c];
        int role = role_of_heading(heading, headings, ROLES);
        if (role < ROLES ? columns[role] >= 0 : *heading != '\0') {
            return MALFORMED(
                table->input,
                "the column \"%s\" is %s; a meter export has time, bus, kw and perhaps kvar",
                excerpt_of_all(heading).text, role < ROLES ? "one too many" : "unknown");
        }
        if (role < ROLES) {
            columns[role] = c;
        }
    }
    return columns[TIME] >= 0 && columns[BUS] >= 0 && columns[KW] >= 0
               ? COPPICE_OK
               : MALFORMED(table->input, "a meter export needs the columns time, bus and kw");
}

static coppice_status require_complete(const sheet *table, const roster *buses,
                                       const meter_export *all)
{
    for (int64_t m = 0; m < all->count; m++) {
        for (int64_t time = 0; time < all->times.count; time++) {
            if (time >= all->meters[m].capacity || isnan(all->meters[m].readings[time][0])) {
                return FAIL(
                    COPPICE_MALFORMED_INPUT,
                    "%s: bus %s has no reading at %s; a metered bus needs one at every time",
                    table->input->name, excerpt_of_all(buses->names[all->meters[m].bus]).text,
                    excerpt_of_all(all->times.names[time]).text);
            }
        }
    }
    return COPPICE_OK;
}

typedef struct meter_reader {
    sheet *table;
    roster *buses;
    int64_t columns[ROLES];
    int32_t *meter_at; /* by bus, from 1 */
    int64_t room;      /* in all meters */
} meter_reader;

static coppice_status read_reading(meter_reader *reader, meter_export *all)
{
    sheet *table = reader->table;
    const char *name = NULL;
    TRY(sheet_bus_name(table, reader->columns[BUS], &name));
    int64_t bus = roster_find(reader->buses, name);
    if (bus < 0) {
        return MALFORMED(table->input, "the network has no bus %s", excerpt_of_all(name).text);
    }
    int64_t time = 0;
    if (table->cells[reader->columns[TIME]].length == 0) {
        return MALFORMED(table->input, "the time is empty");
    }
    int64_t earlier_times = all->times.count;
    TRY(roster_enter(&all->times, table->cells[reader->columns[TIME]].text, &time));
    TRY(time == earlier_times ? sheet_refuse_sums(table, reader->columns[TIME]) : COPPICE_OK);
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
            table->input,
            "bus %s has a second reading at %s; add up its meters, and tell a repeated hour apart",
            excerpt_of_all(name).text, excerpt_of_all(all->times.names[time]).text);
    }
    TRY(sheet_number(table, reader->columns[KW], &own->readings[time][0]));
    return all->has_kvar ? sheet_number(table, reader->columns[KVAR], &own->readings[time][1])
                         : COPPICE_OK;
}

coppice_status read_meters(sheet *table, roster *buses, meter_export *all)
{
    meter_reader reader = {
        table, buses, {-1, -1, -1, -1}, .meter_at = NEW(&table->memory, int32_t, buses->count)};
    all->meters = allocate(buses->count, sizeof *all->meters);
    if (reader.meter_at == NULL || all->meters == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(find_columns(table, reader.columns));
    all->has_kvar = reader.columns[KVAR] >= 0;
    TRY(sheet_next_row(table));
    while (!table->ended) {
        int64_t before = reader.room;
        TRY(read_reading(&reader, all));
        /* The meters grow a little at a time, so their sum is watched. */
        TRY(before >> 22 != reader.room >> 22
                ? require_host_memory("the meter readings", 16.0 * (1 << 23))
                : COPPICE_OK);
        TRY(sheet_next_row(table));
    }
    return require_complete(table, buses, all);
}

void release_meters(meter_export *all)
{
    for (int64_t m = 0; m < all->count; m++) {
        free(all->meters[m].readings);
    }
    free(all->meters);
    roster_release(&all->times);
}
