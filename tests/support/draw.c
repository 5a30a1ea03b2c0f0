#include "tests/support/draw.h"

#include "tests/support/job.h"

/* SplitMix64 (Steele, Lea and Flood), whose consecutive seeds give unrelated streams. */
uint64_t draw_bits(dice *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

int draw_below(dice *random, int limit)
{
    return (int)((draw_bits(random) >> 32) * (uint64_t)limit >> 32);
}

bool draw_one_in(dice *random, int odds)
{
    return draw_below(random, odds) == 0;
}

double draw_between(dice *random, double low, double high)
{
    return low + (high - low) * (double)(draw_bits(random) >> 11) * 0x1p-53;
}

int *draw_permutation(dice *random, int n)
{
    int *permutation = job_allocate(n, sizeof *permutation);
    for (int i = 0; i < n; i++) {
        int other = draw_below(random, i + 1);
        permutation[i] = permutation[other];
        permutation[other] = i;
    }
    return permutation;
}

double *draw_values(dice *random, size_t count)
{
    double *values = job_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = draw_between(random, -1, 1);
    }
    return values;
}
