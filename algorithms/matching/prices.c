/* The prices from which the assignment starts. The nearer they are to its last ones, the fewer rows
 * need a search, and searches are serial. */
#include "algorithms/matching/assignment.h"
#include "algorithms/matching/units.h"

typedef struct pricer {
    assignment found;
    int64_t *excesses; /* by row: the sum of its entries' */
    atomic_bool has_excess;
    int sharpness; /* of the pass that balances */
} pricer;

static coppice_status visit_rows(const host_loop *loop, pricer *p)
{
    lists rows = p->found.a.rows;
    return run_loop(rows.context, loop, p, rows.count, grain_of_rows(rows));
}

/* The level of an entry, or of its mirror image if that is larger, once the diagonal is scaled to
 * 1. No symmetric scaling of the matrix changes it. */
static inline int32_t excess_of(const magnitudes *a, int32_t i, int64_t e)
{
    int32_t level = (int32_t)larger(a->levels[e], a->mirrored[e]);
    return level == NO_LEVEL ? 0 : level - (a->diagonal[i] + a->diagonal[a->rows.items[e]]) / 2;
}

static coppice_status sum_excesses(void *object, portion part)
{
    pricer *p = object;
    const magnitudes a = p->found.a;
    bool has_excess = false;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t sum = 0;
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            sum += larger(excess_of(&a, i, e) - TIGHT_SLACK, 0);
        }
        p->excesses[i] = a.diagonal[i] == NO_LEVEL ? INT64_MAX / 4 : sum;
        has_excess = has_excess || p->excesses[i] > 0;
    }
    if (has_excess) {
        p->has_excess = true;
    }
    return COPPICE_OK;
}

/* A row with clearly more excess than its neighbour is taken for the one with the small diagonal,
 * and pays for their entry alone. For a saddle point that comes near the final prices. */
static coppice_status guess_prices(void *object, portion part)
{
    const pricer *p = object;
    const magnitudes a = p->found.a;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t own = p->excesses[i];
        int64_t rise = 0;
        for (int64_t e = a.rows.starts[i]; own > 0 && e < a.rows.starts[i + 1]; e++) {
            int64_t other = p->excesses[a.rows.items[e]];
            int halves = own > other + other / 4 ? 2 : other > own + own / 4 ? 0 : 1;
            rise = larger(rise, excess_of(&a, i, e) * halves / 2);
        }
        p->found.column_prices[i] = a.diagonal[i] / 2 + rise;
    }
    return COPPICE_OK;
}

void lower_prices(magnitudes a, const int64_t *others, int64_t *prices, portion part)
{
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t price = a.diagonal[i] == NO_LEVEL ? NO_PRICE : a.diagonal[i] - others[i];
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            price = larger(price,
                           a.levels[e] == NO_LEVEL ? price : a.levels[e] - others[a.rows.items[e]]);
        }
        prices[i] = price;
    }
}

static coppice_status price_rows(void *object, portion part)
{
    const assignment *found = &((pricer *)object)->found;
    lower_prices(found->a, found->column_prices, found->row_prices, part);
    return COPPICE_OK;
}

static coppice_status price_columns(void *object, portion part)
{
    const assignment *found = &((pricer *)object)->found;
    lower_prices(transposed(found->a), found->row_prices, found->column_prices, part);
    return COPPICE_OK;
}

/* 2 to the power of minus `level`, with 30 bits after the point; linear between whole bits. */
static inline int64_t weight_below(int64_t level)
{
    int64_t rest = level % LEVELS_PER_BIT;
    int64_t weight = (2L * LEVELS_PER_BIT - rest) * ((1 << 29) / LEVELS_PER_BIT);
    return weight >> smaller(level / LEVELS_PER_BIT, 31);
}

/* Its inverse, for a sum of weights that is 1 or more. */
static int64_t level_of_weights(int64_t sum)
{
    int bits = bits_for((uint64_t)sum) - 1;
    return (bits - 31L) * LEVELS_PER_BIT + (sum * LEVELS_PER_BIT >> bits);
}

/* A step towards rows with a p-norm of 1, where p is a quarter of the sharpness; half a step if
 * rows and columns share their prices. It reads the columns' prices and writes the rows'. */
static coppice_status balance_prices(void *object, portion part)
{
    const pricer *p = object;
    const magnitudes a = p->found.a;
    const int64_t *old = p->found.column_prices;
    int64_t *prices = p->found.row_prices;
    lower_prices(a, old, prices, part);
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t sum = 0;
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            int64_t slack = prices[i] + old[a.rows.items[e]] - a.levels[e];
            sum += a.levels[e] == NO_LEVEL ? 0 : weight_below(slack * p->sharpness / 4);
        }
        prices[i] += level_of_weights(larger(sum, 1 << 30)) * 4 / p->sharpness;
        prices[i] = is_symmetric(&a) ? (old[i] + prices[i]) / 2 : prices[i];
    }
    return COPPICE_OK;
}

/* Sinkhorn's iteration forgets how the rows were scaled, and as its norm nears the maximum it nears
 * the best prices. Its passes are shared among the cores, as searches are not. */
static coppice_status balance(pricer *p)
{
    enum { SHARPEST = 64, PASSES_EACH = 4 }; /* even, as each swaps rows and columns */
    static const host_loop balancing = HOST_LOOP("balance prices", balance_prices);
    for (p->sharpness = 1; p->sharpness <= SHARPEST; p->sharpness *= 2) {
        for (int pass = 0; pass < PASSES_EACH; pass++) {
            TRY(visit_rows(&balancing, p));
            int64_t *newer = p->found.row_prices;
            p->found.row_prices = p->found.column_prices;
            p->found.column_prices = newer;
            p->found.a = transposed(p->found.a);
        }
    }
    return COPPICE_OK;
}

/* From a guess at the columns' prices. */
static coppice_status start_assignment(pricer *p, int32_t *left)
{
    static const host_loop rows = HOST_LOOP("price rows", price_rows);
    static const host_loop columns = HOST_LOOP("price columns", price_columns);
    TRY(visit_rows(&rows, p));
    TRY(visit_rows(&columns, p));
    *left = assign_greedily(&p->found);
    return COPPICE_OK;
}

static coppice_status price_and_assign(pricer *p)
{
    enum { FEW_LEFT = 512, ROWS_OVER_LEFT = 32 }; /* with more left, the guess was poor */
    static const host_loop guessing = HOST_LOOP("guess prices", guess_prices);
    int32_t left = 0;
    TRY(visit_rows(&guessing, p));
    TRY(p->found.a.wants_fit ? fit_prices(p->found.a, p->found.column_prices) : COPPICE_OK);
    TRY(start_assignment(p, &left));
    if (left > FEW_LEFT + p->found.a.rows.count / ROWS_OVER_LEFT) {
        TRY(balance(p));
        TRY(start_assignment(p, &left));
    }
    return left > 0 ? assign_by_paths(&p->found) : COPPICE_OK;
}

coppice_status find_assignment(magnitudes a, bool is_strict, arena *memory, assignment *found)
{
    static const host_loop summing = HOST_LOOP("sum excesses", sum_excesses);
    int32_t n = a.rows.count;
    pricer p = {.found = {.a = a, .is_strict = is_strict},
                .excesses = NEW_UNSET(memory, int64_t, n)};
    coppice_status status = memory->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(&summing, &p);
    if (status == COPPICE_OK && p.has_excess) {
        p.found.row_prices = NEW_UNSET(memory, int64_t, n);
        p.found.column_prices = NEW_UNSET(memory, int64_t, n);
        p.found.column_of = NEW_UNSET(memory, int32_t, n);
        p.found.row_of = NEW_UNSET(memory, int32_t, n);
        status = memory->failed ? COPPICE_OUT_OF_MEMORY : price_and_assign(&p);
    }
    *found = p.found;
    return status;
}
