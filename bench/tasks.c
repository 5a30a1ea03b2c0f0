/* Usage: tasks [ROUNDS]
 * The time of an empty task through Coppice, and submitted straight to the same StarPU. */
#include "bench/host.h"

#include <coppice.h>

#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { TASKS = 20000, MOST_CHAINS = 64, MOST_ROUNDS = 1001 };

typedef struct contest {
    coppice_context *context;
    bool has_gpu;
    int chains; /* of tasks that each write one block */
    coppice_block *blocks[MOST_CHAINS];
    starpu_data_handle_t handles[MOST_CHAINS];
} contest;

static void must(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "tasks: %s\n", coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

static void our_nothing(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    (void)data;
    (void)arguments;
}

static void their_nothing(void *buffers[], void *argument)
{
    (void)buffers;
    (void)argument;
}

static void submit_through_coppice(const contest *run)
{
    static const coppice_codelet empty = {"empty", .cpu = our_nothing, .cuda = our_nothing};
    for (int t = 0; t < TASKS; t++) {
        must(coppice_submit(run->context,
                            &(coppice_task){&empty, .operands = {{run->blocks[t % run->chains],
                                                                  COPPICE_READ_WRITE}}}));
    }
}

static void submit_to_starpu(const contest *run)
{
    static struct starpu_codelet empty = {.cpu_funcs = {their_nothing},
                                          .cuda_funcs = {their_nothing},
                                          .cuda_flags = {STARPU_CUDA_ASYNC},
                                          .nbuffers = 1,
                                          .modes = {STARPU_RW}};
    for (int t = 0; t < TASKS; t++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = &empty;
        task->where = run->has_gpu ? STARPU_CUDA : STARPU_CPU;
        task->handles[0] = run->handles[t % run->chains];
        if (starpu_task_submit(task) != 0) {
            fputs("tasks: StarPU refused a task\n", stderr);
            exit(EXIT_FAILURE);
        }
    }
    starpu_task_wait_for_all();
}

static double microseconds_per_task(const contest *run, void (*submit_all)(const contest *))
{
    must(coppice_begin(run->context));
    must(coppice_block_set(run->blocks[0], NULL, 0)); /* which wakes the workers */
    double start = host_seconds();
    submit_all(run);
    must(coppice_end(run->context));
    return (host_seconds() - start) * 1e6 / TASKS;
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

static void compare(const contest *run, int rounds)
{
    static double ours[MOST_ROUNDS];
    static double theirs[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        ours[round] = microseconds_per_task(run, submit_through_coppice);
        theirs[round] = microseconds_per_task(run, submit_to_starpu);
    }
    printf("| %d | %.2f | %.2f | %.2f |\n", run->chains, median(ours, rounds),
           median(theirs, rounds), median(ours, rounds) / median(theirs, rounds));
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 21;
    if (argc > 2 || rounds < 1 || rounds > MOST_ROUNDS) {
        fprintf(stderr, "Usage: tasks [ROUNDS, at most %d]\n", MOST_ROUNDS);
        return EXIT_FAILURE;
    }
    static double words[MOST_CHAINS];
    contest run = {0};
    coppice_rank_info info = {.size = sizeof info};
    must(coppice_context_create(NULL, &run.context));
    must(coppice_context_info(run.context, &info));
    run.has_gpu = info.gpus > 0;
    for (int c = 0; c < MOST_CHAINS; c++) {
        must(coppice_block_create(run.context, 0, sizeof *words, &run.blocks[c]));
        must(coppice_block_set(run.blocks[c], NULL, 0));
        starpu_vector_data_register(&run.handles[c], STARPU_MAIN_RAM, (uintptr_t)&words[c], 1,
                                    sizeof *words);
    }
    printf("%s, %d CPU workers, %s, %s; medians of %ld rounds of %d tasks\n\n"
           "| Chains | Coppice, us | StarPU, us | Ratio |\n|--:|--:|--:|--:|\n",
           host_processor(), info.cpu_workers, run.has_gpu ? info.gpu_name : "no GPU",
           info.scheduler, rounds, TASKS);
    for (run.chains = 1; run.chains <= MOST_CHAINS; run.chains *= MOST_CHAINS) {
        compare(&run, (int)rounds);
    }
    must(coppice_begin(run.context));
    must(coppice_block_set(run.blocks[0], NULL, 0));
    for (int c = 0; c < MOST_CHAINS; c++) {
        starpu_data_unregister_no_coherency(run.handles[c]);
        coppice_block_free(run.blocks[c]);
    }
    must(coppice_end(run.context));
    coppice_context_free(run.context);
    return EXIT_SUCCESS;
}
