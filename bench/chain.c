/* Matrix-chain ordering: each method's best of three, and the textbook's loop. */
#include "bench/host.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "Usage: bench/chain METHOD/KIND:N...\n"
    "METHOD is table, polygon or textbook. KIND is chain (drawn from 1..1000), sorted, equal or "
    "saw.\n"
    "STARPU_NCUDA=0 and STARPU_NCPU choose the workers. Each cost is compared with the polygon's.";

enum { ROUNDS = 3 };

static void must(coppice_status status)
{
    if (status != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
}

static int64_t *make_dimensions(const char *kind, int64_t *matrices)
{
    char spec[64];
    snprintf(spec, sizeof spec, "chain%s", strchrnul(kind, ':'));
    int64_t *d = NULL;
    must(coppice_generate_chain(spec, 1, matrices, &d));
    const char *const kinds[] = {"chain:", "sorted:", "equal:", "saw:"};
    int chosen = 0;
    while (strncmp(kind, kinds[chosen], strlen(kinds[chosen])) != 0) {
        if (++chosen == 4) {
            job_abort("%s", USAGE);
        }
    }
    for (int64_t v = 0; v <= *matrices; v++) {
        d[v] = (const int64_t[]){d[v], v + 1, 500, v % 2 == 0 ? 1000 : v / 2 % 700 + 1}[chosen];
    }
    return d;
}

/* As Cormen, Leiserson, Rivest and Stein print it, with a table of costs and one of splits. */
static uint64_t textbook(int64_t n, const int64_t *d)
{
    int64_t row = n + 1; /* a power of two would make it miss the cache far more */
    int64_t *costs = job_allocate((size_t)(n * row), sizeof *costs);
    volatile int32_t *splits = job_allocate((size_t)(n * row), sizeof *splits);
    for (int64_t length = 2; length <= n; length++) {
        for (int64_t i = 0, j = length - 1; j < n; i++, j++) {
            int64_t best = INT64_MAX;
            int64_t split = i;
            for (int64_t k = i; k < j; k++) {
                int64_t cost =
                    costs[i * row + k] + costs[(k + 1) * row + j] + d[i] * d[k + 1] * d[j + 1];
                split = cost < best ? k : split;
                best = cost < best ? cost : best;
            }
            costs[i * row + j] = best;
            splits[i * row + j] = (int32_t)split;
        }
    }
    int64_t least = costs[n - 1];
    free(costs);
    free((int32_t *)splits);
    return (uint64_t)least;
}

/* On a busy machine the process's CPU time says more about one core than the clock does. */
typedef struct times {
    double clock;
    double cpu;
} times;

static times times_since(times start)
{
    return (times){host_seconds() - start.clock, (double)clock() / CLOCKS_PER_SEC - start.cpu};
}

static times order(coppice_context *context, coppice_chain_method method, int64_t matrices,
                   const int64_t *d, coppice_chain_info *info)
{
    coppice_chain *chain = NULL;
    job_barrier();
    times start = times_since((times){0});
    must(coppice_chain_order(
        context, matrices, d,
        &(coppice_chain_options){sizeof(coppice_chain_options), .method = method}, &chain));
    times taken = times_since(start);
    taken.clock = job_max(taken.clock);
    coppice_chain_step *steps = job_allocate((size_t)matrices, sizeof *steps);
    must(coppice_chain_get_info(chain, info));
    must(coppice_chain_get_order(chain, 0, matrices, NULL, steps));
    must(coppice_check_chain(matrices, d, steps, &info->cost));
    free(steps);
    coppice_chain_free(chain);
    return taken;
}

static void run_case(coppice_context *context, const char *name)
{
    const char *kind = strchr(name, '/');
    bool by_table = strncmp(name, "table/", 6) == 0;
    bool by_textbook = strncmp(name, "textbook/", 9) == 0;
    if (kind == NULL || !(by_table || by_textbook || strncmp(name, "polygon/", 8) == 0)) {
        job_abort("%s", USAGE);
    }
    int64_t n = 0;
    int64_t *d = make_dimensions(kind + 1, &n);
    coppice_chain_info expected = {.size = sizeof expected};
    coppice_chain_info found = expected;
    order(context, COPPICE_CHAIN_POLYGON, n, d, &expected);
    times best = {INFINITY, INFINITY};
    if (by_textbook) {
        times start = times_since((times){0});
        found.cost.low = textbook(n, d);
        best = times_since(start);
    }
    for (int round = 0; round < ROUNDS && !by_textbook; round++) {
        times taken =
            order(context, by_table ? COPPICE_CHAIN_TABLE : COPPICE_CHAIN_POLYGON, n, d, &found);
        best = (times){fmin(best.clock, taken.clock), fmin(best.cpu, taken.cpu)};
    }
    if (found.cost.low != expected.cost.low || found.cost.high != expected.cost.high) {
        job_abort("%s does not cost the polygon's %s", name, expected.cost.decimal);
    }
    coppice_rank_info all = job_total_info(context);
    if (job_rank() == 0) {
        printf("| %s | %d | %d | %d | %.4f | %.4f | %.2f |\n", name, job_ranks(), all.cpu_workers,
               all.gpus, best.clock, best.cpu, (double)found.table_bytes / (double)n / (double)n);
        fflush(stdout);
    }
    free(d);
}

int main(int argc, char **argv)
{
    if (argc < 2 || *argv[1] == '-') {
        puts(USAGE);
        return argc > 1 && strcmp(argv[1], "--help") == 0 ? 0 : 2;
    }
    job_start();
    coppice_context *context = NULL;
    must(job_create_context(NULL, &context));
    if (job_rank() == 0) {
        puts("| Case | Ranks | CPU workers | GPUs | Seconds | CPU seconds of rank 0 | Bytes / n^2 "
             "|\n"
             "|---|---|---|---|---|---|---|");
    }
    for (int i = 1; i < argc; i++) {
        run_case(context, argv[i]);
    }
    coppice_context_free(context);
    job_end();
    return 0;
}
