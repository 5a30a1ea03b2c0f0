/* A bus's name in a cell. */
#ifndef FORMATS_NETWORK_BUS_NAMES_H
#define FORMATS_NETWORK_BUS_NAMES_H

#include "formats/table/table.h"

static inline coppice_status take_bus_name(table *sheet, int column, const char **name)
{
    char *text = cut_out(&sheet->row.cells[column]);
    if (is_missing_value(text, strlen(text)) || is_spreadsheet_error(text)) {
        return MALFORMED(sheet->input, "\"%s\" in column %d is no bus", excerpt_of_all(text).text,
                         column + 1);
    }
    /* A column of floats writes bus 5 as 5.0. */
    char *end = text + strspn(text, "0123456789");
    if (end > text && (*end == '.' || *end == ',') && end[1] == '0' &&
        end[1 + strspn(end + 1, "0")] == '\0' && strlen(end) != 4) {
        *end = '\0';
    }
    *name = text;
    return COPPICE_OK;
}

#endif
