/* A feeder as papers print it: a row for each branch, with the load at its far end. */
#include "codelets/loadflow/feeder.h"
#include "formats/network/bus_names.h"
#include "formats/network/made.h"
#include "formats/network/roster.h"
#include "formats/text/lookalikes.h"

#include <math.h>
#include <stdarg.h>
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
    table sheet;
    int columns[ROLES];
    roster buses;
    branch_row *rows;
    int64_t count;
    int64_t capacity;
} table_reader;

static const table_form form = {"FROM,TO,R_OHM,X_OHM,P_KW,Q_KVAR, and perhaps STATUS,RATING_A",
                                .fewest = REQUIRED,
                                .most = ROLES,
                                .has_names = true,
                                .needs_header = true,
                                .headings = headings,
                                .roles = ROLES,
                                .fewest_known = 3};

__attribute__((format(printf, 2, 3))) static void warn(const coppice_network_read_options *options,
                                                       const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (options->log != NULL) {
        options->log(message, options->log_data);
    }
}

static coppice_status find_columns(table_reader *reader)
{
    table *sheet = &reader->sheet;
    if (sheet->chosen_count == 0 && known_headings(sheet, &sheet->header) == 0) {
        return FAIL(
            COPPICE_MALFORMED_INPUT,
            "%s has no header with %s; it starts with \"%s\". Give their places with --columns",
            sheet->input->name, EXPECTED, sight_row(sheet->top).shown.text);
    }
    TRY(table_find_columns(sheet, reader->columns));
    static const char *const units[ROLES] = {[R_OHM] = "ohm ohms",
                                             [X_OHM] = "ohm ohms",
                                             [P_KW] = "kw",
                                             [Q_KVAR] = "kvar",
                                             [RATING_A] = "a amp*"};
    for (int role = 0; role < ROLES; role++) {
        TRY(units[role] != NULL ? table_require_unit(sheet, reader->columns[role], units[role])
                                : COPPICE_OK);
        if (role < REQUIRED && reader->columns[role] == NO_COLUMN) {
            return MALFORMED(sheet->input,
                             "the header has no column %.*s; a branch table has %s, under those "
                             "headings or as --columns lists them",
                             (int)strcspn(headings[role], " "), headings[role], EXPECTED);
        }
    }
    return COPPICE_OK;
}

static coppice_status read_status(table *sheet, int column, double *closed)
{
    cell given = sheet->row.cells[column];
    *closed = is_among(given, "closed close true yes on in nc");
    if (*closed != 0 || is_among(given, "open opened false no off out")) {
        return COPPICE_OK;
    }
    return table_number(sheet, column, closed) == COPPICE_OK && (*closed == 0 || *closed == 1)
               ? COPPICE_OK
               : MALFORMED(sheet->input, "the status is 1 or closed, or 0 or open, not \"%s\"",
                           excerpt_of(given.text, given.length).text);
}

/* A junction has no load. A row that stops short of these cells may have been cut off. */
static bool leaves_load_out(const table_reader *reader)
{
    const table_row *cells = &reader->sheet.row;
    bool is_left_out = true;
    for (int role = P_KW; role <= Q_KVAR; role++) {
        cell given = cells->cells[reader->columns[role]];
        is_left_out &= reader->columns[role] < cells->count &&
                       (given.length == 0 || (given.length == 1 && *given.text == '-'));
    }
    return is_left_out;
}

static coppice_status read_row(table_reader *reader, branch_row *row)
{
    table *sheet = &reader->sheet;
    *row = (branch_row){{[STATUS] = 1}, sheet->input->line_number};
    for (int role = FROM; role <= TO; role++) {
        const char *name = NULL;
        int64_t bus = 0;
        TRY(take_bus_name(sheet, reader->columns[role], &name));
        TRY(roster_enter(&reader->buses, name, &bus));
        row->values[role] = (double)bus;
    }
    if (row->values[FROM] == row->values[TO]) {
        return MALFORMED(sheet->input, "the branch has the same bus at both ends");
    }
    TRY(reader->columns[STATUS] >= 0
            ? read_status(sheet, reader->columns[STATUS], &row->values[STATUS])
            : COPPICE_OK);
    for (int role = R_OHM; role < ROLES; role++) {
        int column = reader->columns[role];
        /* Nor has a tie. */
        bool may_lack = role == RATING_A ||
                        (role >= P_KW && (row->values[STATUS] == 0 || leaves_load_out(reader)));
        if (role != STATUS && column >= 0 &&
            !(may_lack &&
              is_missing_value(sheet->row.cells[column].text, sheet->row.cells[column].length))) {
            TRY(table_number(sheet, column, &row->values[role]));
        }
    }
    return row->values[R_OHM] >= 0 && row->values[RATING_A] >= 0
               ? COPPICE_OK
               : MALFORMED(sheet->input, "the %s is negative",
                           row->values[R_OHM] < 0 ? "resistance" : "rating");
}

static coppice_status add_load(table_reader *reader, const branch_row *row, double *kw,
                               double *kvar)
{
    int64_t bus = (int64_t)row->values[TO];
    if ((kw[bus] != 0 || kvar[bus] != 0) && kw[bus] == row->values[P_KW] &&
        kvar[bus] == row->values[Q_KVAR]) {
        reader->sheet.input->line_number = row->line;
        return MALFORMED(reader->sheet.input,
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
    for (int64_t k = 0; k < reader->count; k++) {
        const branch_row *row = &reader->rows[k];
        if (row->values[TO] == 0 && row->values[STATUS] != 0) {
            warn(options,
                 "%s: the first bus, %s, was taken for the slack, though line %lld leads to "
                 "it; see --slack",
                 reader->sheet.input->name, excerpt_of_all(reader->buses.names[0]).text,
                 (long long)row->line);
            return;
        }
    }
}

/* Every bus but the source is the far end of some row, whatever is open. A row that was typed the
 * wrong way round leaves a second bus that is not, and gives another bus two closed rows. */
static coppice_status refuse_reversed_row(table_reader *reader, int64_t slack)
{
    enum { IS_FAR_END = 1, IS_FED = 2 };
    uint8_t *seen = NEW(&reader->sheet.memory, uint8_t, reader->buses.count);
    if (seen == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    bool is_fed_twice = false;
    for (const branch_row *row = reader->rows; row < reader->rows + reader->count; row++) {
        uint8_t *far_end = &seen[(int64_t)row->values[TO]];
        is_fed_twice |= row->values[STATUS] != 0 && (*far_end & IS_FED);
        *far_end |= row->values[STATUS] != 0 ? IS_FED : IS_FAR_END;
    }
    int64_t origin = seen[slack] == 0 ? slack : -1;
    for (const branch_row *row = reader->rows; row < reader->rows + reader->count; row++) {
        int64_t from = (int64_t)row->values[FROM];
        origin = origin < 0 && seen[from] == 0 ? from : origin;
        if (is_fed_twice && seen[from] == 0 && from != origin && row->values[STATUS] != 0 &&
            (row->values[P_KW] != 0 || row->values[Q_KVAR] != 0)) {
            reader->sheet.input->line_number = row->line;
            return MALFORMED(
                reader->sheet.input,
                "no row leads to bus %s, so this one seems reversed, and its load "
                "would land on %s; swap from and to, so that the load is at the far end",
                excerpt_of_all(reader->buses.names[from]).text,
                excerpt_of_all(reader->buses.names[(int64_t)row->values[TO]]).text);
        }
    }
    return COPPICE_OK;
}

static const char *name_of_bus(const void *buses, int64_t bus)
{
    return ((const roster *)buses)->names[bus];
}

static coppice_status describe_table(const table_reader *reader,
                                     const coppice_network_read_options *options)
{
    int64_t pair[2];
    enum { MOST_TYPED = 10000 };
    TRY(find_lookalikes(name_of_bus, &reader->buses,
                        reader->buses.count <= MOST_TYPED ? reader->buses.count : 0, pair));
    if (pair[0] >= 0) {
        const char *const *names = reader->buses.names;
        warn(options, "%s: names are text, so %s and %s are two buses%s", reader->sheet.input->name,
             excerpt_of_all(names[pair[0]]).text, excerpt_of_all(names[pair[1]]).text,
             lookalike_hint(names[pair[0]], names[pair[1]]));
    }
    coppice_file_info info = {.size = sizeof info};
    TRY(table_describe(&reader->sheet, options->info != NULL ? options->info : &info));
    if (*info.unused != '\0') {
        warn(options, "%s: not used: %s", reader->sheet.input->name, info.unused);
    }
    return COPPICE_OK;
}

static coppice_status read_table(table_reader *reader, const coppice_network_read_options *options,
                                 made_network *made)
{
    table *sheet = &reader->sheet;
    const char *name = sheet->input->name;
    TRY(find_columns(reader));
    if (options->base_kv == 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s is a branch table, which needs its voltage: give --kv, line to line", name);
    }
    if (options->base_kv > HIGHEST_KV) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "--kv is in kilovolts, so %g V is %g",
                    options->base_kv, options->base_kv / 1000);
    }
    TRY(table_next_row(sheet));
    while (!sheet->ended) {
        if (reader->count == MOST_BUSES) {
            return FAIL_AT(sheet->input, COPPICE_LIMIT_EXCEEDED,
                           "the table is above the limit of %d branches", MOST_BUSES);
        }
        TRY(make_room(&reader->rows, &reader->capacity, reader->count, sizeof *reader->rows));
        TRY(read_row(reader, &reader->rows[reader->count++]));
        TRY(table_next_row(sheet));
    }
    if (reader->count == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s has a header, but no branch", name);
    }
    if (options->slack == NULL) {
        warn_of_fed_slack(reader, options);
    }
    int64_t slack = options->slack != NULL ? roster_find(&reader->buses, options->slack) : 0;
    if (slack < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s has no bus %s to be the slack", name,
                    options->slack);
    }
    TRY(refuse_reversed_row(reader, slack));
    TRY(describe_table(reader, options));
    return build_network(reader, options->base_kv, slack, made);
}

coppice_status read_branch_table(source *input, const coppice_network_read_options *options,
                                 made_network *made)
{
    table_reader reader = {0};
    coppice_status status = table_open(&reader.sheet, input, &form, options->table);
    status = status == COPPICE_OK ? read_table(&reader, options, made) : status;
    table_close(&reader.sheet);
    roster_release(&reader.buses);
    free(reader.rows);
    return status;
}
