/* From the matrices that a MATPOWER case defines to a network. */
#include "algorithms/caller/network.h"
#include "formats/network/made.h"
#include "formats/network/script.h"

#include <math.h>

enum { BUS_I, BUS_TYPE, PD, QD, GS, BS, VA = 8, BASE_KV, VMAX = 11, VMIN, BUS_COLUMNS };
enum { GEN_BUS, PG, QG, QMAX, QMIN, VG, GEN_STATUS = 7, GEN_COLUMNS };
enum { PC1 = 10, PC2, QC1MIN, QC1MAX, QC2MIN, QC2MAX };
enum { F_BUS, T_BUS, BR_R, BR_X, BR_B, RATE_A, TAP = 8, SHIFT, BR_STATUS, BRANCH_COLUMNS };
enum { PQ = 1, PV, REF, ISOLATED };

static const double KW_PER_MW = 1000;
static const double NO_LIMIT_PU = 1000;

/* Fields of MATPOWER and its relatives whose rows would change the flows. */
static const struct {
    const char *field;
    const char *holds;
} UNSUPPORTED_EQUIPMENT[] = {
    {"dcline", "DC lines"},       {"convdc", "DC converters"},
    {"dcconv", "DC converters"},  {"bus3p", "three-phase buses"},
    {"storage", "storage units"}, {"switch", "switches that are no branches"}};

typedef struct case_matrix {
    const char *name;
    value cells;
} case_matrix;

typedef struct case_reader {
    script text;
    roster buses;
    case_matrix bus, gen, branch;
    made_network *made;
} case_reader;

static const value *find_field(script *text, const char *field)
{
    char name[sizeof text->result + 16];
    snprintf(name, sizeof name, "%s.%s", text->result, field);
    return find_variable(text, name);
}

static coppice_status find_matrix(script *text, const char *field, int columns, case_matrix *matrix)
{
    const value *found = find_field(text, field);
    if (found == NULL || found->is_text || (found->rows > 0 && found->columns < columns)) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s defines no %s.%s of at least %d column%s",
                    text->input->name, text->result, field, columns, columns > 1 ? "s" : "");
    }
    *matrix = (case_matrix){field, *found};
    return COPPICE_OK;
}

static double entry(const case_matrix *matrix, int64_t row, int column)
{
    return cell_of(&matrix->cells, row * matrix->cells.columns + column);
}

static coppice_status refuse_entry(const case_reader *reader, const case_matrix *matrix,
                                   int64_t row, int column, const char *fault)
{
    source *input = reader->text.input;
    input->line_number =
        matrix->cells.lines != NULL ? matrix->cells.lines[row] : input->line_number;
    return MALFORMED(input, "%.15g, in row %lld and column %d of %s.%s, %s",
                     entry(matrix, row, column), (long long)row + 1, column + 1,
                     reader->text.result, matrix->name, fault);
}

/* An infinite limit is none. */
static coppice_status require_finite(const case_reader *reader, const case_matrix *matrix,
                                     unsigned columns, int limit_column)
{
    for (int64_t row = 0; row < matrix->cells.rows; row++) {
        for (int column = 0; columns >> column != 0; column++) {
            double number = entry(matrix, row, column);
            if ((columns >> column & 1) && !isfinite(number) &&
                !(column == limit_column && number > 0)) {
                return refuse_entry(reader, matrix, row, column, "is not a finite number");
            }
        }
    }
    return COPPICE_OK;
}

/* NULL without memory. */
static double *column_of(const case_reader *reader, const case_matrix *matrix, int column,
                         double factor)
{
    double *values = NEW(&reader->made->memory, double, matrix->cells.rows);
    for (int64_t row = 0; row < matrix->cells.rows && values != NULL; row++) {
        values[row] = factor * entry(matrix, row, column);
    }
    return values;
}

static bus_label name_at(const case_matrix *matrix, int64_t row, int column)
{
    bus_label name = {{0}};
    double number = entry(matrix, row, column);
    if (number == floor(number) && number >= 0 && number < 0x1p53) {
        snprintf(name.text, sizeof name.text, "%lld", (long long)number);
    }
    return name;
}

static coppice_status find_bus(case_reader *reader, const case_matrix *matrix, int64_t row,
                               int column, int32_t *bus)
{
    *bus = (int32_t)roster_find(&reader->buses, name_at(matrix, row, column).text);
    return *bus >= 0 ? COPPICE_OK : refuse_entry(reader, matrix, row, column, "is no bus");
}

static coppice_status take_buses(case_reader *reader)
{
    const case_matrix *bus = &reader->bus;
    coppice_network *net = &reader->made->network;
    double *highest = column_of(reader, bus, VMAX, 1);
    for (int64_t row = 0; row < net->buses && highest != NULL; row++) {
        bus_label name = name_at(bus, row, BUS_I);
        int64_t number = 0;
        TRY(roster_enter(&reader->buses, name.text, &number));
        if (*name.text == '\0' || number != row) {
            return refuse_entry(reader, bus, row, BUS_I,
                                number != row ? "numbers an earlier bus too"
                                              : "cannot number a bus");
        }
        double type = entry(bus, row, BUS_TYPE);
        if (type != PQ && type != PV && type != REF && type != ISOLATED) {
            return refuse_entry(reader, bus, row, BUS_TYPE, "is no type of bus");
        }
        highest[row] = highest[row] == 0 ? NO_LIMIT_PU : fmin(highest[row], NO_LIMIT_PU);
    }
    net->name = roster_names(&reader->buses, &reader->made->memory);
    net->load_kw = column_of(reader, bus, PD, KW_PER_MW);
    net->load_kvar = column_of(reader, bus, QD, KW_PER_MW);
    net->shunt_kw = column_of(reader, bus, GS, KW_PER_MW);
    net->shunt_kvar = column_of(reader, bus, BS, -KW_PER_MW);
    net->angle_degrees = column_of(reader, bus, VA, 1);
    net->base_kv = column_of(reader, bus, BASE_KV, 1);
    net->lowest_pu = column_of(reader, bus, VMIN, 1);
    net->highest_pu = highest;
    return reader->made->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

/* A capability curve narrows QMIN and QMAX: it has a range at each of two active powers. */
static void apply_capability_curve(const case_matrix *gen, int64_t row, double *lowest_kvar,
                                   double *highest_kvar)
{
    if (gen->cells.columns <= QC2MAX || entry(gen, row, PC1) == entry(gen, row, PC2)) {
        return;
    }
    double along = (entry(gen, row, PG) - entry(gen, row, PC1)) /
                   (entry(gen, row, PC2) - entry(gen, row, PC1));
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    double low =
        KW_PER_MW * ((1 - along) * entry(gen, row, QC1MIN) + along * entry(gen, row, QC2MIN));
    double high =
        KW_PER_MW * ((1 - along) * entry(gen, row, QC1MAX) + along * entry(gen, row, QC2MAX));
    *lowest_kvar = low > *lowest_kvar ? low : *lowest_kvar;
    *highest_kvar = high < *highest_kvar ? high : *highest_kvar;
}

/* Every row is a generator, so that results go by the case's own rows. */
static coppice_status list_generators(case_reader *reader)
{
    const case_matrix *gen = &reader->gen;
    coppice_network *net = &reader->made->network;
    arena *memory = &reader->made->memory;
    int32_t *buses = NEW(memory, int32_t, gen->cells.rows);
    uint8_t *is_off = NEW(memory, uint8_t, gen->cells.rows);
    double *lowest = column_of(reader, gen, QMIN, KW_PER_MW);
    double *highest = column_of(reader, gen, QMAX, KW_PER_MW);
    double *part = column_of(reader, gen, QG, KW_PER_MW);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t row = 0; row < gen->cells.rows; row++) {
        TRY(find_bus(reader, gen, row, GEN_BUS, &buses[row]));
        is_off[row] = entry(gen, row, GEN_STATUS) <= 0;
        part[row] = !is_off[row] && entry(&reader->bus, buses[row], BUS_TYPE) == PQ ? part[row] : 0;
        apply_capability_curve(gen, row, &lowest[row], &highest[row]);
    }
    net->generators = gen->cells.rows;
    net->generator_bus = buses;
    net->generator_is_off = is_off;
    net->generator_lowest_kvar = lowest;
    net->generator_highest_kvar = highest;
    net->generator_part_kvar = part;
    return COPPICE_OK;
}

/* As in MATPOWER, a bus holds its voltage only with a generator in service. */
static coppice_status take_generators(case_reader *reader)
{
    const case_matrix *gen = &reader->gen;
    coppice_network *net = &reader->made->network;
    arena *memory = &reader->made->memory;
    int32_t *kind = NEW(memory, int32_t, net->buses);
    double *kw = NEW(memory, double, net->buses);
    double *kvar = NEW(memory, double, net->buses);
    double *voltage = NEW(memory, double, net->buses);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    bool has_slack = false;
    for (int64_t row = 0; row < gen->cells.rows; row++) {
        int32_t bus = net->generator_bus[row];
        double type = entry(&reader->bus, bus, BUS_TYPE);
        if (is_running(net, row)) {
            if (kind[bus] != COPPICE_LOAD_BUS && voltage[bus] != entry(gen, row, VG)) {
                return refuse_entry(
                    reader, gen, row, VG,
                    "is not the voltage that an earlier generator holds at that bus");
            }
            kind[bus] = type == REF  ? COPPICE_SLACK_BUS
                        : type == PV ? COPPICE_VOLTAGE_BUS
                                     : COPPICE_LOAD_BUS;
            kw[bus] += type != REF ? KW_PER_MW * entry(gen, row, PG) : 0;
            kvar[bus] += net->generator_part_kvar[row];
            voltage[bus] = entry(gen, row, VG);
            has_slack |= type == REF;
        }
    }
    net->kind = kind;
    net->generation_kw = kw;
    net->generation_kvar = kvar;
    net->voltage_pu = voltage;
    return has_slack ? COPPICE_OK
                     : FAIL(COPPICE_MALFORMED_INPUT,
                            "%s has no slack: a bus of type 3 with a generator in service",
                            reader->text.input->name);
}

static coppice_status take_branches(case_reader *reader)
{
    const case_matrix *branch = &reader->branch;
    coppice_network *net = &reader->made->network;
    arena *memory = &reader->made->memory;
    int32_t *from = NEW(memory, int32_t, net->branches);
    int32_t *to = NEW(memory, int32_t, net->branches);
    uint8_t *is_open = NEW(memory, uint8_t, net->branches);
    double *rating = column_of(reader, branch, RATE_A, KW_PER_MW);
    net->r_pu = column_of(reader, branch, BR_R, 1);
    net->x_pu = column_of(reader, branch, BR_X, 1);
    net->charging_pu = column_of(reader, branch, BR_B, 1);
    net->tap = column_of(reader, branch, TAP, 1);
    net->shift_degrees = column_of(reader, branch, SHIFT, 1);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t row = 0; row < net->branches; row++) {
        TRY(find_bus(reader, branch, row, F_BUS, &from[row]));
        TRY(find_bus(reader, branch, row, T_BUS, &to[row]));
        double status = entry(branch, row, BR_STATUS);
        if (status != 0 && status != 1) {
            return refuse_entry(reader, branch, row, BR_STATUS, "is no status");
        }
        is_open[row] = status == 0 || entry(&reader->bus, from[row], BUS_TYPE) == ISOLATED ||
                       entry(&reader->bus, to[row], BUS_TYPE) == ISOLATED;
        rating[row] = isfinite(rating[row]) ? rating[row] : 0;
    }
    net->from = from;
    net->to = to;
    net->is_open = is_open;
    net->rating_kva = rating;
    return COPPICE_OK;
}

static coppice_status refuse_other_equipment(script *text)
{
    for (size_t e = 0; e < sizeof UNSUPPORTED_EQUIPMENT / sizeof *UNSUPPORTED_EQUIPMENT; e++) {
        const value *found = find_field(text, UNSUPPORTED_EQUIPMENT[e].field);
        if (found != NULL && found->rows > 0) {
            return FAIL(COPPICE_UNSUPPORTED, "%s has %s in %s.%s, which are not supported",
                        text->input->name, UNSUPPORTED_EQUIPMENT[e].holds, text->result,
                        UNSUPPORTED_EQUIPMENT[e].field);
        }
    }
    return COPPICE_OK;
}

static coppice_status read_case(case_reader *reader)
{
    script *text = &reader->text;
    case_matrix base;
    TRY(run_script(text));
    TRY(find_matrix(text, "baseMVA", 1, &base));
    TRY(find_matrix(text, "bus", BUS_COLUMNS, &reader->bus));
    TRY(find_matrix(text, "gen", GEN_COLUMNS, &reader->gen));
    TRY(find_matrix(text, "branch", BRANCH_COLUMNS, &reader->branch));
    TRY(refuse_other_equipment(text));
    if (base.cells.rows * base.cells.columns != 1 ||
        !(entry(&base, 0, 0) > 0 && isfinite(entry(&base, 0, 0)))) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s: %s.baseMVA is not one positive number",
                    text->input->name, text->result);
    }
    TRY(require_finite(reader, &reader->bus, (1U << BUS_COLUMNS) - 1, VMAX));
    TRY(require_finite(reader, &reader->gen, 1U << PG | 1U << QG | 1U << VG | 1U << GEN_STATUS,
                       -1));
    TRY(require_finite(reader, &reader->branch, ((2U << RATE_A) - 1) | 1U << TAP | 1U << SHIFT,
                       RATE_A));
    reader->made->network =
        (coppice_network){sizeof(coppice_network), reader->bus.cells.rows,
                          reader->branch.cells.rows, .base_mva = entry(&base, 0, 0)};
    TRY(take_buses(reader));
    TRY(list_generators(reader));
    TRY(take_generators(reader));
    return take_branches(reader);
}

coppice_status read_matpower_case(source *input, made_network *made)
{
    case_reader reader = {.text.input = input, .made = made};
    coppice_status status = read_case(&reader);
    release_script(&reader.text);
    roster_release(&reader.buses);
    return status;
}
