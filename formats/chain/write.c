/* Drawing a chain, and writing its dimensions or its order. */
#include "codelets/chain/span.h"
#include "codelets/hashes.h"
#include "formats/text/decimal.h"
#include "formats/text/output.h"
#include "formats/text/source.h"
#include "runtime/machine/host_memory.h"

#include <coppice/chain.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char PREFIX[] = "chain:";

enum { LARGEST_DRAWN = 1000 };

int coppice_is_chain_spec(const char *text)
{
    return text != NULL && starts_with_word(text, PREFIX);
}

coppice_status coppice_generate_chain(const char *spec, uint64_t seed, int64_t *matrices,
                                      int64_t **dimensions)
{
    if (!coppice_is_chain_spec(spec) || matrices == NULL || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a chain needs a spec chain:N, and a place");
    }
    *dimensions = NULL;
    const char *end = spec + strlen(spec);
    double count = 0;
    if (scan_number(spec + strlen(PREFIX), end, &count) != end || count < 1 ||
        count != floor(count)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s: the N of chain:N must be a whole number of 1 or more", spec);
    }
    if (count > MOST_MATRICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s is above the limit of %d matrices", spec,
                    MOST_MATRICES);
    }
    TRY(require_host_memory(spec, 8 * count));
    *matrices = (int64_t)count;
    int64_t *drawn = allocate(*matrices + 1, sizeof *drawn);
    for (int64_t v = 0; v <= *matrices && drawn != NULL; v++) {
        drawn[v] = 1 + (int64_t)(random_word(random_word(seed, 0), (uint64_t)v) % LARGEST_DRAWN);
    }
    *dimensions = drawn;
    return drawn != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

typedef struct dimension_list {
    int64_t count;
    const int64_t *dimensions;
} dimension_list;

static coppice_status put_dimensions(output *file, const void *content)
{
    const dimension_list *list = content;
    for (int64_t v = 0; v < list->count && !output_failed(file); v++) {
        output_integer(file, list->dimensions[v], '\n');
    }
    return COPPICE_OK;
}

coppice_status coppice_write_chain(const char *path, int64_t matrices, const int64_t *dimensions)
{
    if (matrices < 1 || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a chain needs a matrix, and so two dimensions");
    }
    return write_output(path, put_dimensions, &(dimension_list){matrices + 1, dimensions});
}

/* Of an operand, its first and last matrix; of a matrix, the parentheses before and after it. */
typedef struct sides {
    int32_t left;
    int32_t right;
} sides;

static coppice_status count_parentheses(int64_t matrices, const coppice_chain_step *steps,
                                        sides *reach, sides *around)
{
    for (int32_t m = 0; m < matrices; m++) {
        reach[m] = (sides){m, m};
    }
    for (int64_t made = matrices; made < 2 * matrices - 1; made++) {
        coppice_chain_step step = steps[made - matrices];
        if ((uint64_t)step.left >= (uint64_t)made || (uint64_t)step.right >= (uint64_t)made ||
            reach[step.left].right + 1 != reach[step.right].left) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "step %lld does not multiply two neighbours",
                        (long long)(made - matrices));
        }
        reach[made] = (sides){reach[step.left].left, reach[step.right].right};
        around[reach[made].left].left++;
        around[reach[made].right].right++;
    }
    return COPPICE_OK;
}

static char *spell_out(int64_t matrices, const sides *around, int64_t first)
{
    int64_t widest = snprintf(NULL, 0, "(A%lld) ", (long long)first + matrices);
    char *text = allocate(matrices * widest + 1, 1);
    char *next = text;
    for (int64_t m = 0; m < matrices && text != NULL; m++) {
        next = (char *)memset(next, '(', (size_t)around[m].left) + around[m].left;
        next += sprintf(next, "A%lld", (long long)first + m);
        next = (char *)memset(next, ')', (size_t)around[m].right) + around[m].right;
        *next++ = m + 1 < matrices ? ' ' : '\0';
    }
    return text;
}

coppice_status coppice_chain_parentheses(int64_t matrices, const coppice_chain_step *steps,
                                         int64_t first, char **text)
{
    if (matrices > MOST_MATRICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the chain is above the limit of %d matrices",
                    MOST_MATRICES);
    }
    if (matrices < 1 || (steps == NULL && matrices > 1) || first < 0 || first > MOST_MATRICES ||
        text == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "parentheses need an order, a first number and a place");
    }
    *text = NULL;
    TRY(require_host_memory("the order's text", 40.0 * (double)matrices));
    arena memory = {0};
    sides *reach = NEW(&memory, sides, 2 * matrices);
    sides *around = NEW(&memory, sides, matrices);
    coppice_status status = reach == NULL || around == NULL
                                ? COPPICE_OUT_OF_MEMORY
                                : count_parentheses(matrices, steps, reach, around);
    if (status == COPPICE_OK) {
        *text = spell_out(matrices, around, first);
        status = *text != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
    }
    arena_release(&memory);
    return status;
}
