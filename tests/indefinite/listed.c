#include "tests/indefinite/listed.h"

#include <stdio.h>
#include <string.h>

int check_each_line(const char *folder, int (*check)(char *const *fields))
{
    FILE *list = fopen(public_data_path(folder, "expected.tsv"), "r");
    EXPECT(list != NULL, "cannot open expected.tsv");
    char line[1024];
    int checked = 0;
    for (int number = 0; fgets(line, sizeof line, list) != NULL; number++) {
        char *fields[FIELDS];
        char *rest = line;
        for (int k = 0; k < FIELDS; k++) {
            fields[k] = strsep(&rest, "\t");
            EXPECT(fields[k] != NULL, "line %d of expected.tsv is too short", number + 1);
        }
        checked += number > 0 ? check(fields) : 0;
    }
    fclose(list);
    return checked;
}

entry_list read_listed(const char *folder, const char *file)
{
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_read_any_matrix(public_data_path(folder, file), NULL, &triplets, NULL));
    entry_list a = entries_of(triplets);
    coppice_sparse_free(triplets);
    return a;
}

factored listed_system(const char *name, const entry_list *a, bool has_small_pieces)
{
    input_style style = draw_style(&(dice){(uint64_t)test_run()->first_seed + a->count});
    describe_case("%s; %s", name, style_text(&style));
    /* Larger matrices get larger pieces, to keep the tasks few. */
    const coppice_solver_options *small =
        OPTIONS(.tile_size = 25 + a->rows / 100, .subtree_bytes = 32768 + 64L * a->rows);
    return solver_in(shared_context(), a, &style, has_small_pieces ? small : NULL);
}
