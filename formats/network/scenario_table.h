/* What the two kinds of scenario files share: a header that says what each column holds, and a
 * label for each row. */
#ifndef FORMATS_NETWORK_SCENARIO_TABLE_H
#define FORMATS_NETWORK_SCENARIO_TABLE_H

#include "formats/network/roster.h"
#include "formats/table/table.h"

/* What a column holds. The first four are arrays of the scenarios. */
typedef enum column_kind {
    KW,
    KVAR,
    SCALE,
    SLACK,
    ARRAYS,
    METER_BUS = ARRAYS,
    METER_KW,
    METER_KVAR,
    LABEL,
    UNKNOWN,
    SPARE
} column_kind;

/* Start it with zeros. */
typedef struct scenario_table {
    table sheet;
    roster buses;
    bool is_export; /* of meters */
    uint8_t *kinds;
    char *label; /* of the row: its cells of labels, with a space between; may be empty */
    int64_t label_capacity;
    bool has_times; /* for labels */
} scenario_table;

/* Fill `buses` first. */
coppice_status open_scenario_table(scenario_table *file, source *input,
                                   const coppice_table_options *options);
coppice_status next_scenario_row(scenario_table *file);
void close_scenario_table(scenario_table *file);

#endif
