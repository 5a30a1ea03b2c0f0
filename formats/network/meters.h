/* A meter export: a row for each time and bus, in any order. No scenario is known to be complete
 * before the last row, so an export is held in memory whole, unlike a table with a row for each
 * scenario. */
#ifndef FORMATS_NETWORK_METERS_H
#define FORMATS_NETWORK_METERS_H

#include "formats/network/scenario_table.h"

#include <coppice/loadflow.h>

typedef struct meter {
    int32_t bus;
    double (*readings)[2]; /* kW and kvar by time */
    int64_t capacity;
} meter;

/* Start it as {0}. */
typedef struct meter_export {
    roster times;
    meter *meters; /* room for one at each bus */
    int64_t count;
    bool has_kvar;
} meter_export;

/* The rows after the header. Every meter needs a reading at every time. */
coppice_status read_meters(scenario_table *file, meter_export *all);

void release_meters(meter_export *all);

#endif
