#include "formats/network/script_text.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ALLOWANCE = 1 << 22, MOST_CONSTANTS = 32, MOST_STATEMENTS = 100000 };

/* What MATPOWER's index functions return, in their order. */
typedef struct index_function {
    const char *name;
    const char *constants;
    int values[MOST_CONSTANTS];
} index_function;

static const index_function index_functions[] = {
    {"idx_bus",
     "PQ PV REF NONE BUS_I BUS_TYPE PD QD GS BS BUS_AREA VM VA BASE_KV ZONE VMAX VMIN LAM_P LAM_Q "
     "MU_VMAX MU_VMIN",
     {1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}},
    {"idx_brch",
     "F_BUS T_BUS BR_R BR_X BR_B RATE_A RATE_B RATE_C TAP SHIFT BR_STATUS PF QF PT QT MU_SF MU_ST "
     "ANGMIN ANGMAX MU_ANGMIN MU_ANGMAX",
     {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 12, 13, 20, 21}},
    {"idx_gen",
     "GEN_BUS PG QG QMAX QMIN VG MBASE GEN_STATUS PMAX PMIN MU_PMAX MU_PMIN MU_QMAX MU_QMIN PC1 "
     "PC2 QC1MIN QC1MAX QC2MIN QC2MAX RAMP_AGC RAMP_10 RAMP_30 RAMP_Q APF",
     {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 22, 23, 24, 25, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21}},
    {"idx_cost", "PW_LINEAR POLYNOMIAL MODEL STARTUP SHUTDOWN NCOST COST", {1, 2, 1, 2, 3, 4, 5}},
    {0}};

static void *copy_of(script *text, const void *cells, int64_t count)
{
    void *copy = cells != NULL ? allocate(count, 8) : NULL;
    stop_script(text, cells == NULL || copy != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    return copy != NULL ? memcpy(copy, cells, 8 * (size_t)count) : NULL;
}

static void assign(script *text, const char *name, value given)
{
    int64_t count = text->names.count;
    int64_t number = 0;
    spend_allowance(text, given.rows, given.columns);
    stop_script(text, make_room(&text->values, &text->capacity, count, sizeof given));
    if (text->status == COPPICE_OK) {
        text->values[count] = (value){0};
        stop_script(text, roster_enter(&text->names, name, &number));
    }
    if (text->status == COPPICE_OK) {
        value before = text->values[number];
        given.cells = copy_of(text, given.cells, given.rows * given.columns);
        given.lines = copy_of(text, given.lines, given.rows);
        text->values[number] = given;
        free(before.cells);
        free(before.lines);
    }
}

static void assign_part(script *text, const char *name)
{
    int64_t number = roster_find(&text->names, name);
    if (number < 0) {
        REFUSE(text, "\"%s\" is no matrix, and no statement that is understood", name);
        return;
    }
    value *whole = &text->values[number];
    /* All three may be the matrix itself, which is about to change. */
    value rows = own_copy(text, take_subscript(text, whole->rows));
    expect(text, ',');
    value columns = own_copy(text, take_subscript(text, whole->columns));
    expect(text, ')');
    expect(text, '=');
    value given = own_copy(text, take_expression(text));
    int64_t height = rows.rows * rows.columns;
    int64_t width = columns.rows * columns.columns;
    int64_t size = given.rows * given.columns;
    bool fits = size == height * width &&
                (given.rows == height ||
                 ((height == 1 || width == 1) && (given.rows == 1 || given.columns == 1)));
    if (size != 1 && !fits) {
        REFUSE(text, "the two sides of \"=\" differ in size");
    }
    spend_allowance(text, height, width);
    for (int64_t i = 0; text->status == COPPICE_OK && i < height * width; i++) {
        set_cell(whole, place_in(whole, &rows, i / width, &columns, i % width),
                 cell_of(&given, size == 1 ? 0 : i));
    }
}

static void define_constants(script *text)
{
    for (const index_function *each = index_functions; each->name != NULL; each++) {
        const char *next = each->constants;
        for (int i = 0; *next != '\0'; i++) {
            script_name name = {{0}};
            size_t length = strcspn(next, " ");
            assign(text, memcpy(name.text, next, length), single_value(each->values[i]));
            next += length + (next[length] == ' ');
        }
    }
}

/* [PQ, PV, ...] = idx_bus, after its bracket. */
static void assign_constants(script *text)
{
    script_name names[MOST_CONSTANTS];
    int count = 0;
    for (; text->status == COPPICE_OK && !take(text, ']'); count++) {
        bool is_dropped = take(text, '~');
        names[count] = take_name(text);
        if ((*names[count].text == '\0') != is_dropped || count + 1 == MOST_CONSTANTS) {
            refuse_here(text);
        }
        take(text, ',');
    }
    expect(text, '=');
    script_name called = take_name(text);
    const index_function *chosen = index_functions;
    while (chosen->name != NULL && strcmp(chosen->name, called.text) != 0) {
        chosen++;
    }
    if (take(text, '(')) {
        expect(text, ')');
    }
    for (int i = 0; i < count && text->status == COPPICE_OK; i++) {
        if (chosen->values[i] == 0) {
            REFUSE(text, "\"%s\" is no function that is understood, or has fewer results",
                   called.text);
        }
        assign(text, names[i].text, single_value(chosen->values[i]));
    }
}

static void take_signature(script *text, bool is_first)
{
    if (!is_first || peek(text) == '[') {
        REFUSE(text, "%s",
               is_first ? "this is a case of MATPOWER's first format; savecase writes the second"
                        : "a case is one function");
    }
    script_name result = take_name(text);
    memcpy(text->result, result.text, sizeof text->result - 1);
    expect(text, '=');
    take_name(text);
    if (take(text, '(')) {
        expect(text, ')');
    }
}

/* False if it ends the function. */
static bool take_statement(script *text, bool is_first)
{
    if (take(text, '[')) {
        assign_constants(text);
        return true;
    }
    script_name name = take_name(text);
    if (*name.text == '\0') {
        refuse_here(text);
    } else if (strcmp(name.text, "function") == 0) {
        take_signature(text, is_first);
    } else if (strcmp(name.text, "define_constants") == 0) {
        define_constants(text);
    } else if (strcmp(name.text, "end") == 0 || strcmp(name.text, "endfunction") == 0 ||
               strcmp(name.text, "return") == 0) {
        return false;
    } else if (take(text, '(')) {
        assign_part(text, name.text);
    } else if (take(text, '=')) {
        assign(text, name.text, take_expression(text));
    } else {
        REFUSE(text, "\"%s\" is no statement that is understood", name.text);
    }
    return true;
}

coppice_status run_script(script *text)
{
    text->allowance = FIRST_ALLOWANCE;
    memcpy(text->result, "mpc", 4);
    next_script_line(text);
    int statements = 0;
    for (bool is_open = true; peek(text) != '\0';) {
        if (take(text, '\n') || take(text, ';') || take(text, ',')) {
            continue;
        }
        if (++statements > MOST_STATEMENTS) {
            return FAIL_AT(text->input, COPPICE_LIMIT_EXCEEDED,
                           "the case is above the limit of %d statements", MOST_STATEMENTS);
        }
        bool goes_on = take_statement(text, statements == 1);
        if (goes_on && !is_open) {
            REFUSE(text, "a statement follows the function's end");
        }
        is_open &= goes_on;
        if (strchr("\n;,", peek(text)) == NULL) {
            refuse_here(text);
        }
        arena_release(&text->temporary);
    }
    return text->status;
}

void release_script(script *text)
{
    for (int64_t i = 0; i < text->names.count; i++) {
        free(text->values[i].cells);
        free(text->values[i].lines);
    }
    free(text->values);
    roster_release(&text->names);
    arena_release(&text->temporary);
}
