#include "tests/chain/chains.h"

#include <math.h>

const int64_t largest_dimensions[ARITHMETICS] = {60, 10000, 120000, UINT32_MAX};

enum { UNIFORM, TWO_VALUES, NEARLY_EQUAL, RISING, VALLEY, SAW, MAGNITUDES, KINDS };

int64_t *draw_chain(dice *random, int matrices, int64_t largest)
{
    int64_t *dimensions = job_allocate((size_t)matrices + 1, sizeof *dimensions);
    int kind = draw_below(random, KINDS);
    int tooth = 2 + draw_below(random, 9);
    for (int v = 0; v <= matrices; v++) {
        double chance = draw_between(random, 0, 1);
        const double fractions[KINDS] = {[UNIFORM] = chance,
                                         [TWO_VALUES] = chance < 0.7 ? 1 : 0.5,
                                         [NEARLY_EQUAL] = 1 - floor(3 * chance) / (double)largest,
                                         [RISING] = (v + 1.0) / (matrices + 1),
                                         [VALLEY] = fabs(2.0 * v / matrices - 1),
                                         [SAW] = (v % tooth + chance) / tooth,
                                         [MAGNITUDES] = pow((double)largest, -chance)};
        dimensions[v] = (int64_t)fmax(1, round(fractions[kind] * (double)largest));
    }
    return dimensions;
}

coppice_chain *ordered(coppice_context *context, int matrices, const int64_t *dimensions,
                       coppice_chain_method method)
{
    coppice_chain *chain = NULL;
    coppice_chain_options options = {.size = sizeof options, .method = method};
    EXPECT_OK(coppice_chain_order(context, matrices, dimensions, &options, &chain));
    return chain;
}

answer answer_for(coppice_chain *chain, int first, int count)
{
    answer found = {.steps = job_allocate((size_t)count, sizeof *found.steps)};
    EXPECT_OK(coppice_chain_get_order(chain, first, count, &found.cost, found.steps));
    return found;
}
