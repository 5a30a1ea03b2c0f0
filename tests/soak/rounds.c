/* --draws rounds of new values, a factorisation and a solve in one context take no more memory. */
#include "tests/cholesky/factored.h"
#include "tests/support/device.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { STRETCHES = 10 };

static int64_t heap_bytes(void)
{
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (int64_t)heap.uordblks + (int64_t)heap.hblkhd;
}

typedef struct usage {
    int64_t heap;
    int64_t mapped;
    int64_t device;
} usage;

static usage usage_now(void)
{
    return (usage){heap_bytes(), (int64_t)mapped_bytes(),
                   test_run()->needs_gpu ? -(int64_t)device_free_bytes() : 0};
}

/* Pools and caches grow now and then. A leak grows in every stretch. */
static void rounds_do_not_grow(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = generated_spd("poisson3d:5");
    factored system = factored_plainly(&a, OPTIONS(SMALL_PIECES));
    int rounds = (test_run()->draws + STRETCHES - 1) / STRETCHES;
    usage before = usage_now();
    usage growing = {0};
    for (int stretch = 1; stretch <= STRETCHES; stretch++) {
        for (int round = 0; round < rounds; round++) {
            draw_spd_values(&random, &a);
            EXPECT_OK(refactor(&system, &a));
            expect_solves(&system, &a, 1 + round % 2, REFINED_ERROR);
        }
        usage now = usage_now();
        printf("after %d rounds: a heap of %lld bytes, and %lld mapped\n", stretch * rounds,
               (long long)now.heap, (long long)now.mapped);
        growing.heap += now.heap - before.heap >= 16 * (int64_t)rounds;
        growing.mapped += now.mapped > before.mapped;
        growing.device += now.device > before.device;
        before = now;
    }
    EXPECT(growing.heap < STRETCHES, "the heap grew throughout");
    EXPECT(growing.mapped < STRETCHES, "the address space grew throughout");
    EXPECT(growing.device < STRETCHES, "the GPU's memory filled throughout");
    free_factored(&system);
    free_entries(&a);
}

static const char *need_counted_heap(void)
{
    return heap_bytes() > 0 ? NULL : "this allocator keeps no count";
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(rounds_do_not_grow)};
    static const test_group group = {"rounds", tests, COUNT_OF(tests), need_counted_heap};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
