/* Drawn programs of tasks, reductions and copies give what they give when run in order. */
#include "tests/tasks/groups.h"

#include "tests/support/draw.h"

enum { BLOCKS = 12, DOUBLES = 5, STEPS = 120, MOST_REDUCED = 20 };

typedef struct program {
    coppice_block *blocks[BLOCKS];
    double serial[BLOCKS][DOUBLES];
    dice random;
} program;

static int draw_other(program *run, int target)
{
    return (target + 1 + draw_below(&run->random, BLOCKS - 1)) % BLOCKS;
}

static void draw_mix(program *run, int target)
{
    int source = draw_other(run, target);
    mix how = {.addend = draw_below(&run->random, 100), .keeps = !draw_one_in(&run->random, 4)};
    coppice_task task = mix_task(&how, run->blocks[target], run->blocks[source]);
    task.order.priority = draw_below(&run->random, 200) - 100;
    task.order.in_sequence = draw_one_in(&run->random, 2);
    task.cost.flops = (double[]){0, 1e9, -1, NAN, INFINITY}[draw_below(&run->random, 5)];
    EXPECT_OK(coppice_submit(shared_context(), &task));
    for (int i = 0; i < DOUBLES; i++) {
        mix_element(how, run->serial[target], run->serial[source], i);
    }
}

static void draw_reduction(program *run, int target)
{
    coppice_reduction reduction = (coppice_reduction)draw_below(&run->random, 3);
    int count = 1 + draw_below(&run->random, MOST_REDUCED);
    coppice_block *blocks[MOST_REDUCED];
    double *result = run->serial[target];
    for (int b = 0; b < count; b++) {
        int source = draw_other(run, target);
        blocks[b] = run->blocks[source];
        for (int i = 0; i < DOUBLES; i++) {
            double next = run->serial[source][i];
            result[i] = b == 0                     ? next
                        : reduction == COPPICE_SUM ? result[i] + next
                        : reduction == COPPICE_MIN ? fmin(result[i], next)
                                                   : fmax(result[i], next);
        }
    }
    EXPECT_OK(coppice_reduce(run->blocks[target], reduction, blocks, count));
}

/* Only the owner's rank passes the content, and not all of it. */
static void draw_content(program *run, int target)
{
    int given = draw_below(&run->random, DOUBLES + 1);
    for (int i = 0; i < DOUBLES; i++) {
        run->serial[target][i] = i < given ? draw_below(&run->random, 1000) : 0;
    }
    int owner = coppice_block_owner(run->blocks[target]);
    bool is_mine = coppice_owner_rank(shared_context(), owner) == job_rank();
    EXPECT_OK(coppice_block_set(run->blocks[target], is_mine ? run->serial[target] : NULL,
                                given * (int64_t)sizeof(double)));
}

static void expect_content(program *run, int target)
{
    double found[DOUBLES];
    EXPECT_OK(coppice_block_get(run->blocks[target], found, sizeof found));
    for (int i = 0; i < DOUBLES; i++) {
        EXPECT_NEAR(found[i], run->serial[target][i], 0);
    }
}

static void drawn_programs_match_their_serial_run(void **state)
{
    (void)state;
    static void (*const steps[])(program *, int) = {draw_reduction, draw_reduction, draw_content,
                                                    expect_content};
    for (int draw = 0; draw < test_run()->draws; draw++) {
        describe_case("seed %d", test_run()->first_seed + draw);
        program run = {.random = {(uint64_t)test_run()->first_seed + draw}};
        for (int b = 0; b < BLOCKS; b++) {
            run.blocks[b] =
                new_block(shared_context(), draw_below(&run.random, last_owner() + 1), DOUBLES);
            draw_content(&run, b);
        }
        EXPECT_OK(coppice_begin(shared_context()));
        for (int step = 0; step < STEPS; step++) {
            size_t kind = (size_t)draw_below(&run.random, 24);
            (kind < COUNT_OF(steps) ? steps[kind] : draw_mix)(&run,
                                                              draw_below(&run.random, BLOCKS));
        }
        EXPECT_OK(coppice_end(shared_context()));
        for (int b = 0; b < BLOCKS; b++) {
            expect_content(&run, b);
            coppice_block_free(run.blocks[b]);
        }
    }
}

static double reduced(coppice_reduction reduction, const double values[3])
{
    coppice_block *blocks[4];
    for (int b = 0; b < 4; b++) {
        blocks[b] = new_block(shared_context(), b % (last_owner() + 1), 1);
        EXPECT_OK(coppice_block_set(blocks[b], &values[b % 3], sizeof *values));
    }
    EXPECT_OK(coppice_reduce(blocks[3], reduction, blocks, 3));
    double result = first_double(blocks[3]);
    for (int b = 0; b < 4; b++) {
        coppice_block_free(blocks[b]);
    }
    return result;
}

static void reductions_keep_their_order_and_a_nan(void **state)
{
    (void)state;
    EXPECT_NEAR(reduced(COPPICE_SUM, (double[]){1, 1e30, -1e30}), 0, 0);
    EXPECT_NEAR(reduced(COPPICE_SUM, (double[]){1e30, -1e30, 1}), 1, 0);
    for (int at = 0; at < 3; at++) {
        double values[3] = {1, 2, 3};
        values[at] = NAN;
        assert_true(isnan(reduced(COPPICE_MIN, values)) && isnan(reduced(COPPICE_MAX, values)));
    }
}

static void tasks_and_bytes_are_counted(void **state)
{
    (void)state;
    coppice_block *near = new_block(shared_context(), 0, 100);
    coppice_block *far = new_block(shared_context(), last_owner(), 1);
    coppice_rank_info before = job_total_info(shared_context());
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(SUBMIT_MIX(shared_context(), near, NULL, .addend = 1));
    /* The second reader uses the copy that the first got. */
    EXPECT_OK(SUBMIT_MIX(shared_context(), far, near, .addend = 1));
    EXPECT_OK(SUBMIT_MIX(shared_context(), far, near, .keeps = true));
    EXPECT_OK(coppice_end(shared_context()));
    coppice_rank_info after = job_total_info(shared_context());
    assert_int_equal(after.cpu_tasks + after.cuda_tasks - before.cpu_tasks - before.cuda_tasks, 3);
    assert_int_equal(after.bytes_sent - before.bytes_sent, job_ranks() > 1 ? 800 : 0);
    coppice_block_free(near);
    coppice_block_free(far);
}

/* The last task's receive is posted at once, and ends only after the task with the scratch. */
static void scratch_does_not_wait_for_a_transfer(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_block *near = new_block(context, 0, 1 << 20);
    coppice_block *far = new_block(context, last_owner(), 1);
    EXPECT_OK(coppice_begin(context));
    EXPECT_OK(SUBMIT_MIX(context, near, NULL, .addend = 1));
    mix how = {.keeps = true};
    coppice_task task = mix_task(&how, near, NULL);
    task.operands[1] = (coppice_operand){far, COPPICE_SCRATCH};
    EXPECT_OK(coppice_submit(context, &task));
    EXPECT_OK(SUBMIT_MIX(context, far, near, .addend = 1));
    EXPECT_OK(SUBMIT_MIX(context, near, far, .addend = 1));
    EXPECT_OK(coppice_end(context));
    EXPECT_NEAR(first_double(near), 81, 0);
    coppice_block_free(near);
    coppice_block_free(far);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_programs_match_their_serial_run),
    cmocka_unit_test(reductions_keep_their_order_and_a_nan),
    cmocka_unit_test(scratch_does_not_wait_for_a_transfer),
    cmocka_unit_test(tasks_and_bytes_are_counted),
};

const test_group programs_group = {"programs", tests, COUNT_OF(tests), NULL};
