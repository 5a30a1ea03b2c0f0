/* A feeder as papers print it: a row for each branch, with the load at its far end. */
#include "codelets/loadflow/feeder.h"
#include "formats/network/made.h"
#include "formats/network/roster.h"
#include "formats/network/sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FROM, TO, R_OHM, X_OHM, P_KW, Q_KVAR, REQUIRED, STATUS = REQUIRED, RATING_A, ROLES };

static const char *const headings[ROLES] = {
    "from from_bus from_node fbus sending sending_bus sending_end sending_node",
    "to to_bus to_node tbus receiving receiving_bus receiving_end receiving_node",
    "r_ohm r_ohms resistance_ohm resistance_ohms",
    "x_ohm x_ohms reactance_ohm reactance_ohms",
    "p_kw pl_kw pd_kw kw load_kw",
    "q_kvar ql_kvar qd_kvar kvar load_kvar",
    "status state closed in_service",
    "rating_a rating_amps ampacity_a"};

static const char EXPECTED[] = "the columns from, to, r_ohm, x_ohm, p_kw and q_kvar";
static const double BASE_MVA = 1;
static const double HIGHEST_KV = 1500; /* above any real line: volts were meant */

typedef struct branch_row {
    double values[ROLES]; /* the buses' numbers, and 1 for closed, too */
    int64_t line;
} branch_row;

typedef struct table_reader {
    sheet table;
    int64_t columns[ROLES];
    roster buses;
    branch_row *rows;
    int64_t count;
    int64_t capacity;
} table_reader;

static bool is_heading(const char *heading)
{
    return role_of_heading(heading, headings, ROLES) < ROLES;
}

static coppice_status find_columns(table_reader *reader,
                                   const coppice_network_read_options *options)
{
    const sheet *table = &reader->table;
    memset(reader->columns, -1, sizeof reader->columns);
    for (int64_t c = 0; c < table->columns; c++) {
        excerpt heading = excerpt_of_all(table->headings[c]);
        int role = role_of_heading(table->headings[c], headings, ROLES);
        if (role < ROLES && reader->columns[role] >= 0) {
            return MALFORMED(table->input, "the column \"%s\" repeats an earlier one",
                             heading.text);
        }
        if (role < ROLES) {
            reader->columns[role] = c;
        } else if (*heading.text != '\0' && options->log != NULL) {
            char message[MESSAGE_CAPACITY];
            snprintf(message, sizeof message, "%s: the column \"%s\" is not used",
                     table->input->name, heading.text);
            options->log(message, options->log_data);
        }
    }
    for (int role = 0; role < REQUIRED; role++) {
        if (reader->columns[role] < 0) {
            return MALFORMED(table->input, "the header has no column %.*s; a branch table has %s",
                             (int)strcspn(headings[role], " "), headings[role], EXPECTED);
        }
    }
    return COPPICE_OK;
}

static coppice_status read_status(sheet *table, int64_t column, double *closed)
{
    cell given = table->cells[column];
    heading_key key = key_of_heading(given.text);
    *closed = key_is_among(key, "closed close true yes on in nc");
    if (*closed != 0 || key_is_among(key, "open opened false no off out")) {
        return COPPICE_OK;
    }
    return sheet_number(table, column, closed) == COPPICE_OK && (*closed == 0 || *closed == 1)
               ? COPPICE_OK
               : MALFORMED(table->input, "the status is 1 or closed, or 0 or open, not \"%s\"",
                           excerpt_of(given.text, given.length).text);
}

static coppice_status read_row(table_reader *reader, branch_row *row)
{
    sheet *table = &reader->table;
    *row = (branch_row){{[STATUS] = 1}, table->input->line_number};
    for (int role = FROM; role <= TO; role++) {
        const char *name = NULL;
        int64_t bus = 0;
        TRY(sheet_bus_name(table, reader->columns[role], &name));
        TRY(roster_enter(&reader->buses, name, &bus));
        row->values[role] = (double)bus;
    }
    if (row->values[FROM] == row->values[TO]) {
        return MALFORMED(table->input, "the branch has the same bus at both ends");
    }
    TRY(reader->columns[STATUS] >= 0
            ? read_status(table, reader->columns[STATUS], &row->values[STATUS])
            : COPPICE_OK);
    for (int role = R_OHM; role < ROLES; role++) {
        int64_t column = reader->columns[role];
        /* A tie has no load of its own. */
        bool may_lack = role == RATING_A || (role >= P_KW && row->values[STATUS] == 0);
        if (role != STATUS && column >= 0 &&
            !(may_lack &&
              is_missing_value(table->cells[column].text, table->cells[column].length))) {
            TRY(sheet_number(table, column, &row->values[role]));
        }
    }
    return row->values[R_OHM] >= 0 && row->values[RATING_A] >= 0
               ? COPPICE_OK
               : MALFORMED(table->input, "the %s is negative",
                           row->values[R_OHM] < 0 ? "resistance" : "rating");
}

static coppice_status add_load(table_reader *reader, const branch_row *row, double *kw,
                               double *kvar)
{
    int64_t bus = (int64_t)row->values[TO];
    if ((kw[bus] != 0 || kvar[bus] != 0) && kw[bus] == row->values[P_KW] &&
        kvar[bus] == row->values[Q_KVAR]) {
        reader->table.input->line_number = row->line;
        return MALFORMED(reader->table.input,
                         "bus %s has the same load on an earlier row; give its whole load once, "
                         "and 0 on the other",
                         excerpt_of_all(reader->buses.names[bus]).text);
    }
    kw[bus] += row->values[P_KW];
    kvar[bus] += row->values[Q_KVAR];
    return COPPICE_OK;
}

static coppice_status build_network(table_reader *reader, double kv, int64_t slack,
                                    made_network *made)
{
    arena *memory = &made->memory;
    int64_t buses = reader->buses.count;
    int64_t count = reader->count;
    int32_t *kind = NEW(memory, int32_t, buses);
    double *kw = NEW(memory, double, buses);
    double *kvar = NEW(memory, double, buses);
    double *base_kv = NEW(memory, double, buses);
    int32_t *from = NEW(memory, int32_t, count);
    int32_t *to = NEW(memory, int32_t, count);
    double *r = NEW(memory, double, count);
    double *x = NEW(memory, double, count);
    double *rating = NEW(memory, double, count);
    uint8_t *is_open = NEW(memory, uint8_t, count);
    made->network = (coppice_network){sizeof made->network,
                                      buses,
                                      count,
                                      BASE_MVA,
                                      kind,
                                      roster_names(&reader->buses, memory),
                                      kw,
                                      kvar,
                                      .base_kv = base_kv,
                                      .from = from,
                                      .to = to,
                                      .r_pu = r,
                                      .x_pu = x,
                                      .rating_kva = rating,
                                      .is_open = is_open};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    kind[slack] = COPPICE_SLACK_BUS;
    for (int64_t bus = 0; bus < buses; bus++) {
        base_kv[bus] = kv;
    }
    for (int64_t k = 0; k < count; k++) {
        const double *values = reader->rows[k].values;
        from[k] = (int32_t)values[FROM];
        to[k] = (int32_t)values[TO];
        r[k] = values[R_OHM] * BASE_MVA / (kv * kv);
        x[k] = values[X_OHM] * BASE_MVA / (kv * kv);
        rating[k] = sqrt(3) * kv * values[RATING_A];
        is_open[k] = values[STATUS] == 0;
        TRY(add_load(reader, &reader->rows[k], kw, kvar));
    }
    return COPPICE_OK;
}

/* A table that was sorted no longer starts at its source. */
static void warn_of_fed_slack(const table_reader *reader,
                              const coppice_network_read_options *options)
{
    for (int64_t k = 0; k < reader->count && options->log != NULL; k++) {
        const branch_row *row = &reader->rows[k];
        if (row->values[TO] == 0 && row->values[STATUS] != 0) {
            char message[MESSAGE_CAPACITY];
            snprintf(message, sizeof message,
                     "%s: the first bus, %s, was taken for the slack, though line %lld leads to "
                     "it; see --slack",
                     reader->table.input->name, excerpt_of_all(reader->buses.names[0]).text,
                     (long long)row->line);
            options->log(message, options->log_data);
            return;
        }
    }
}

static coppice_status read_table(table_reader *reader, const coppice_network_read_options *options,
                                 made_network *made)
{
    sheet *table = &reader->table;
    const char *name = table->input->name;
    TRY(sheet_find_header(table, is_heading, 3, EXPECTED));
    TRY(find_columns(reader, options));
    if (options->base_kv == 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s is a branch table, which needs its voltage: give --kv, line to line", name);
    }
    if (options->base_kv > HIGHEST_KV) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "--kv is in kilovolts, so %g V is %g",
                    options->base_kv, options->base_kv / 1000);
    }
    TRY(sheet_next_row(table));
    while (!table->ended) {
        if (reader->count == MOST_BUSES) {
            return FAIL_AT(table->input, COPPICE_LIMIT_EXCEEDED,
                           "the table is above the limit of %d branches", MOST_BUSES);
        }
        TRY(make_room(&reader->rows, &reader->capacity, reader->count, sizeof *reader->rows));
        TRY(read_row(reader, &reader->rows[reader->count++]));
        TRY(sheet_next_row(table));
    }
    if (reader->count == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s has a header, but no branch", name);
    }
    if (options->slack == NULL) {
        warn_of_fed_slack(reader, options);
    }
    int64_t slack = options->slack != NULL ? roster_find(&reader->buses, options->slack) : 0;
    return slack >= 0 ? build_network(reader, options->base_kv, slack, made)
                      : FAIL(COPPICE_INVALID_ARGUMENT, "%s has no bus %s to be the slack", name,
                             options->slack);
}

coppice_status read_branch_table(source *input, const coppice_network_read_options *options,
                                 made_network *made)
{
    table_reader reader = {.table.input = input};
    coppice_status status = read_table(&reader, options, made);
    sheet_release(&reader.table);
    roster_release(&reader.buses);
    free(reader.rows);
    return status;
}
