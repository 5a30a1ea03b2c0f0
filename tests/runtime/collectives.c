/* Communication between the ranks' host threads. */
#include "runtime/context.h"
#include "runtime/ranks/collective.h"
#include "tests/runtime/groups.h"

/* Some parcels are empty, and some too long for MPI to send at once. */
static int64_t parcel_length(int from, int to)
{
    return (int64_t)((from + 2 * to + 1) % 3) * 30011;
}

static int32_t element_of(int from, int to, int64_t index)
{
    return (int32_t)(index * 100) + from * 10 + to;
}

static void expect_parcel(parcels received, int from, int to)
{
    int64_t first = received.starts[from];
    assert_int_equal(received.starts[from + 1] - first, parcel_length(from, to));
    for (int64_t i = 0; i < parcel_length(from, to); i++) {
        assert_int_equal(((int32_t *)received.elements)[first + i], element_of(from, to, i));
    }
}

static parcels parcels_for_all(arena *memory)
{
    parcels sent = {.starts = NEW(memory, int64_t, job_ranks() + 1)};
    for (int to = 0; to < job_ranks(); to++) {
        sent.starts[to + 1] = sent.starts[to] + parcel_length(job_rank(), to);
    }
    int32_t *elements = NEW(memory, int32_t, sent.starts[job_ranks()]);
    for (int to = 0; to < job_ranks(); to++) {
        for (int64_t i = 0; i < parcel_length(job_rank(), to); i++) {
            elements[sent.starts[to] + i] = element_of(job_rank(), to, i);
        }
    }
    sent.elements = elements;
    return sent;
}

static void exchange_delivers_and_counts_each_parcel(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    arena memory = {0};
    parcels sent = parcels_for_all(&memory);
    parcels received;
    int64_t before = context->bytes_sent;
    EXPECT_OK(exchange(context, COPPICE_OK, sent, sizeof(int32_t), &memory, &received));
    for (int from = 0; from < job_ranks(); from++) {
        expect_parcel(received, from, job_rank());
    }
    int64_t to_others = sent.starts[job_ranks()] - parcel_length(job_rank(), job_rank());
    assert_int_equal(context->bytes_sent - before, to_others * sizeof(int32_t));
    arena_release(&memory);
}

static void exchange_with_all_gives_everyone_everything(void **state)
{
    (void)state;
    arena memory = {0};
    parcels sent = parcels_for_all(&memory);
    parcels received;
    EXPECT_OK(exchange_with_all(shared_context(), COPPICE_OK, sent.elements, sent.starts[1],
                                sizeof(int32_t), &memory, &received));
    for (int from = 0; from < job_ranks(); from++) {
        expect_parcel(received, from, 0);
    }
    arena_release(&memory);
}

static void one_failed_rank_stops_an_exchange(void **state)
{
    (void)state;
    arena memory = {0};
    bool failed = job_rank() == job_ranks() - 1;
    parcels sent = failed ? (parcels){0} : parcels_for_all(&memory);
    parcels received;
    coppice_status status = failed ? FAIL(COPPICE_READ_FAILED, "line 77") : COPPICE_OK;
    EXPECT_STATUS(exchange(shared_context(), status, sent, sizeof(int32_t), &memory, &received),
                  COPPICE_READ_FAILED);
    EXPECT_NAMED(77);
    EXPECT_STATUS(
        exchange_with_all(shared_context(), status, NULL, 0, sizeof(int32_t), &memory, &received),
        COPPICE_READ_FAILED);
    arena_release(&memory);
}

static void append_digit(void *into, const void *next, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(int64_t); i++) {
        ((int64_t *)into)[i] = 10 * ((int64_t *)into)[i] + ((const int64_t *)next)[i];
    }
}

static void reduce_folds_in_rank_order(void **state)
{
    (void)state;
    int64_t values[REDUCTION_LIMIT / sizeof(int64_t)];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = (int64_t)(i + (size_t)job_rank()) % 10;
    }
    reduce(shared_context(), values, sizeof values, append_digit);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        size_t digits = 0;
        for (int rank = 0; rank < job_ranks(); rank++) {
            digits = 10 * digits + (i + (size_t)rank) % 10;
        }
        assert_int_equal(values[i], digits);
    }
}

static void lowest_of_all_compares_without_sign(void **state)
{
    (void)state;
    bool is_last = job_rank() == job_ranks() - 1;
    assert_int_equal(lowest_of_all(shared_context(), is_last ? 7 : ~0ULL), 7);
    assert_int_equal(lowest_of_all(shared_context(), is_last ? ~1ULL : ~0ULL), ~1ULL);
}

static void lowest_failed_rank_speaks_for_all(void **state)
{
    (void)state;
    int first = job_ranks() / 2;
    set_message("on rank %d", job_rank());
    coppice_status status = job_rank() < first    ? COPPICE_OK
                            : job_rank() == first ? COPPICE_WRITE_FAILED
                                                  : COPPICE_NOT_FINITE;
    EXPECT_STATUS(coppice_agree(shared_context(), status), COPPICE_WRITE_FAILED);
    EXPECT_NAMED(first);
    EXPECT_OK(coppice_agree(shared_context(), COPPICE_OK));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(exchange_delivers_and_counts_each_parcel),
    cmocka_unit_test(exchange_with_all_gives_everyone_everything),
    cmocka_unit_test(one_failed_rank_stops_an_exchange),
    cmocka_unit_test(reduce_folds_in_rank_order),
    cmocka_unit_test(lowest_of_all_compares_without_sign),
    cmocka_unit_test(lowest_failed_rank_speaks_for_all),
};

const test_group collectives_group = {"collectives", tests, COUNT_OF(tests), NULL};
