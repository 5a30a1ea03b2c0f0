/* Random tables in random dialects: each is read right, or refused with its cause. A draw is 25
 * seeds. The first few faults are printed, or under --verbose all. */
#include "tests/tables/drawn.h"

enum { SEEDS_A_DRAW = 25, PRINTED_FAULTS = 5 };

static bool names_spare_columns(const drawn_table *table, const char *unused)
{
    bool names_all = true;
    for (int c = 0; c < table->width; c++) {
        char name[CELL_BYTES];
        SET_CELL(name, "column %d", c + 1);
        const column *each = &table->columns[c];
        /* The account is of the columns that the header or the first rows show. */
        bool may_be_unseen =
            each->role == SPARE && !each->holds_numbers &&
            (table->is_ragged || (table->headings == UNHEADED && table->telling_row > 0));
        names_all &= may_be_unseen || (each->role == SPARE) == (strstr(unused, name) != NULL);
    }
    return names_all;
}

static const char *judge_refusal(const drawn_table *table, bool is_stated, const char *message)
{
    bool names_option = strstr(message, " --") != NULL;
    bool names_cell =
        strstr(message, "is not a number") != NULL || strstr(message, "is missing") != NULL;
    return is_stated || table->is_ordinary ? "refused"
           : !names_option && !names_cell  ? "refused without its cause"
                                           : NULL;
}

static bool has_fault(const drawn_table *table, int seed, bool is_stated, bool prints)
{
    const coppice_table_options *options =
        is_stated ? &table->stated : &(coppice_table_options){.size = sizeof *options};
    coppice_file_info info = {.size = sizeof info};
    char *truth = NULL;
    char *got = NULL;
    size_t length = 0;
    FILE *records = open_memstream(&truth, &length);
    put_true_records(table, records);
    fclose(records);
    records = open_memstream(&got, &length);
    bool is_read = put_read_records(table, options, records, &info) == COPPICE_OK;
    fclose(records);
    const char *fault = !is_read ? judge_refusal(table, is_stated, coppice_last_message())
                        : strcmp(got, truth) != 0                  ? "misread"
                        : !names_spare_columns(table, info.unused) ? "wrong in its unused columns"
                                                                   : NULL;
    if (fault != NULL && prints) {
        printf("== seed %d: %s", seed, fault);
        if (is_stated) {
            printf(" with --separator '%c' --decimal '%c' --skip %d --header %s --columns '%s'",
                   options->separator, options->decimal, (int)options->skip,
                   options->header == COPPICE_WITH_HEADER ? "yes" : "no", options->columns);
        }
        printf("\n%s\n== holds\n%s== gave\n%s\n== unused: %s\n", table->text, truth,
               is_read ? got : coppice_last_message(), info.unused);
    }
    free(truth);
    free(got);
    return fault != NULL;
}

static void check_tables(void **state)
{
    static drawn_table table;
    const test_settings *run = test_run();
    int faults = 0;
    for (int seed = run->first_seed; seed < run->first_seed + SEEDS_A_DRAW * run->draws; seed++) {
        draw_table(&table, *(table_kind *)*state, seed);
        write_in_some_dialect(&table);
        for (int is_stated = table.has_twin; is_stated <= 1; is_stated++) {
            faults += has_fault(&table, seed, is_stated, run->verbose || faults < PRINTED_FAULTS);
        }
        free(table.text);
    }
    EXPECT(faults == 0, "%d faults in %d tables", faults, SEEDS_A_DRAW * run->draws);
}

#define TEST_OF(name, kind)                                                                        \
    {                                                                                              \
        name, check_tables, .initial_state = &(table_kind)                                         \
        {                                                                                          \
            kind                                                                                   \
        }                                                                                          \
    }

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST_OF("edges", EDGES),  TEST_OF("vectors", VECTORS),   TEST_OF("matrix", MATRIX),
        TEST_OF("chain", CHAIN),  TEST_OF("branches", BRANCHES), TEST_OF("scenarios", SCENARIOS),
        TEST_OF("meters", METERS)};
    const test_group *const groups[] = {&(test_group){"random", tests, COUNT_OF(tests), NULL}};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
