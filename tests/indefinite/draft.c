#include "tests/indefinite/draft.h"

#include "tests/support/job.h"
#include "tests/support/spd.h"

#include <stdlib.h>

draft start_draft(dice *random, int n, bool is_symmetric)
{
    return (draft){random, n, is_symmetric, job_allocate((size_t)n * n, sizeof(double))};
}

double *at(const draft *a, int i, int j)
{
    return &a->values[i > j || !a->is_symmetric ? (size_t)i * a->n + j : (size_t)j * a->n + i];
}

entry_list finish_draft(const draft *a)
{
    int *rows = draw_permutation(a->random, a->n);
    bool is_shuffled = draw_one_in(a->random, 2);
    bool lists_diagonal = draw_one_in(a->random, 3);
    int *apart =
        !a->is_symmetric && draw_one_in(a->random, 2) ? draw_permutation(a->random, a->n) : NULL;
    const int *columns = apart != NULL ? apart : rows;
    entry_list list = {.rows = a->n, .columns = a->n, .symmetric = a->is_symmetric};
    for (int i = 0; i < a->n; i++) {
        for (int j = 0; j < (a->is_symmetric ? i + 1 : a->n); j++) {
            double value = is_shuffled ? *at(a, rows[i], columns[j]) : *at(a, i, j);
            if (value != 0 || (i == j && lists_diagonal)) {
                add_entry(&list, i, j, value);
            }
        }
    }
    free(apart);
    free(rows);
    free(a->values);
    return list;
}

double draw_sign(dice *random)
{
    return draw_one_in(random, 2) ? -1 : 1;
}

double draw_weight(dice *random)
{
    return (512 + draw_below(random, 1024)) / 1024.0;
}

double draw_signed(dice *random)
{
    double weight = draw_weight(random);
    return weight * draw_sign(random);
}

double draw_integer(dice *random)
{
    return draw_below(random, 5) - 2;
}

int draw_deficit(dice *random, int n)
{
    int most = draw_one_in(random, 2) && n > 6 ? 3 : n / 2;
    return 1 + draw_below(random, most);
}

int draw_unknowns(dice *random, int n)
{
    return n - draw_below(random, n / 2) - (n > 1);
}

static entry_list draw_pattern(const draft *a, int n)
{
    entry_list lower = draw_spd(a->random, (shape)draw_below(a->random, SHAPES), n);
    if (a->is_symmetric) {
        return lower;
    }
    bool has_gaps = draw_one_in(a->random, 2);
    entry_list pattern = {.rows = n, .columns = n};
    for (const entry *e = lower.entries; e < lower.entries + lower.count; e++) {
        int missing = e->row == e->column ? 1 : has_gaps ? draw_below(a->random, 4) : -1;
        if (missing != 0) {
            add_entry(&pattern, e->row, e->column, 0);
        }
        if (missing != 1) {
            add_entry(&pattern, e->column, e->row, 0);
        }
    }
    free_entries(&lower);
    return pattern;
}

void add_values(const draft *a, int first, int end, double (*draw)(dice *))
{
    entry_list pattern = draw_pattern(a, end - first);
    for (const entry *e = pattern.entries; e < pattern.entries + pattern.count; e++) {
        *at(a, first + e->row, first + e->column) = draw(a->random);
    }
    free_entries(&pattern);
}

void add_laplacian(const draft *a, int first, int end, double factor)
{
    entry_list pattern = draw_pattern(a, end - first);
    bool is_uniform = draw_one_in(a->random, 2);
    for (const entry *e = pattern.entries; e < pattern.entries + pattern.count; e++) {
        if (e->row != e->column) {
            double weight = factor * (is_uniform ? 1 : draw_weight(a->random));
            *at(a, first + e->row, first + e->row) += weight;
            *at(a, first + e->column, first + e->column) += a->is_symmetric ? weight : 0;
            *at(a, first + e->row, first + e->column) -= weight;
        }
    }
    free_entries(&pattern);
}

void add_to_diagonal(const draft *a, int first, int end, double factor)
{
    for (int i = first; i < end; i++) {
        *at(a, i, i) += factor * draw_weight(a->random);
    }
}

void add_constraints(const draft *a, int first, int end)
{
    int *leading = draw_permutation(a->random, first);
    int others = draw_one_in(a->random, 6) ? first : draw_below(a->random, 4);
    for (int i = first; i < end && first > 0; i++) {
        for (int k = 0; k < others; k++) {
            int column = draw_below(a->random, first);
            *at(a, i, column) = draw_signed(a->random);
        }
        *at(a, i, leading[(i - first) % first]) = 2 * draw_signed(a->random);
    }
    free(leading);
}
