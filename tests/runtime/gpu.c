/* The runtime on a GPU, through the library's own codelets. Run with --gpu. */
#include "codelets/array/fill.h"
#include "codelets/array/gather.h"
#include "runtime/data/block_handle.h"
#include "tests/runtime/environment.h"
#include "tests/runtime/folder.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"
#include "tests/support/device.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MEBIBYTE = 1 << 20, ROWS = MEBIBYTE, ARRAY_BYTES = 8 * MEBIBYTE };

static array filled_array(store *blocks, double value)
{
    array made = {block_create(blocks, 0, ARRAY_BYTES), ROWS, 1};
    EXPECT_OK(store_status(blocks));
    submit_fill(blocks->context, made, value);
    return made;
}

static void expect_filled(coppice_context *context, array filled, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    expect_words(context, filled.data, bits);
}

static void expect_gpus(int gpus, int streams)
{
    store blocks = {.context = new_context()};
    expect_filled(blocks.context, filled_array(&blocks, 2), 2);
    release_blocks(&blocks);
    coppice_rank_info info = job_total_info(blocks.context);
    assert_int_equal(info.gpus, gpus);
    assert_int_equal(info.streams_per_gpu, streams);
    assert_int_equal(info.cuda_tasks, gpus > 0);
    assert_string_equal(info.scheduler, gpus > 0 ? "dmdas" : "lws");
    coppice_context_free(blocks.context);
}

static void counts_of_gpus_and_streams_are_honoured(void **state)
{
    (void)state;
    set_variable("STARPU_NCUDA", "0");
    expect_gpus(0, 0);
    set_variable("STARPU_NCUDA", "1");
    set_variable("STARPU_NWORKER_PER_CUDA", "3");
    expect_gpus(1, 3);
    set_variable("STARPU_NWORKER_PER_CUDA", "1");
    set_variable("STARPU_NCPU", "0");
    expect_gpus(1, 1);
}

static void expect_current_device(int expected)
{
    int device = -1;
    assert_int_equal(cudaGetDevice(&device), cudaSuccess);
    assert_int_equal(device, expected);
}

static void current_device_stays(void **state)
{
    (void)state;
    int count = 0;
    assert_int_equal(cudaGetDeviceCount(&count), cudaSuccess);
    if (count < 2) {
        print_message("with one GPU the current one cannot change\n");
        skip();
    }
    for (int device = count - 1; device >= 0; device -= count - 1) {
        assert_int_equal(cudaSetDevice(device), cudaSuccess);
        coppice_context *context = new_context();
        expect_current_device(device);
        expect_tiled_solve(context);
        expect_current_device(device);
        coppice_context_free(context);
        expect_current_device(device);
    }
}

static void blocks_survive_eviction(void **state)
{
    (void)state;
    enum { BUDGET = 128 * MEBIBYTE, ARRAYS = 3 * BUDGET / ARRAY_BYTES };
    set_variable("STARPU_LIMIT_CUDA_MEM", "128");
    store blocks = {.context = new_context()};
    assert_int_equal(job_total_info(blocks.context).gpu_memory, BUDGET);
    array arrays[ARRAYS];
    for (int a = 0; a < ARRAYS; a++) {
        arrays[a] = filled_array(&blocks, a);
    }
    EXPECT_OK(settle(blocks.context));
    for (int a = 1; a < ARRAYS; a++) {
        submit_gather_all(blocks.context, arrays[a], GATHER_ADD, arrays[a - 1].data,
                          (coppice_order){0});
    }
    assert_int_equal(job_total_info(blocks.context).cuda_tasks, 2 * ARRAYS - 1);
    for (int a = 0; a < ARRAYS; a++) {
        expect_filled(blocks.context, arrays[a], a * (a + 1) / 2.0);
    }
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void freed_objects_give_their_memory_back(void **state)
{
    (void)state;
    /* The margins are for kernels' code, and for other users of the card. */
    const int64_t bytes = (int64_t)1024 * MEBIBYTE;
    set_variable("STARPU_NCUDA", "1");
    coppice_context *context = new_context();
    int64_t at_first = (int64_t)device_free_bytes();
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create(context, bytes / 8, 1, &vector));
    EXPECT_OK(coppice_vector_fill(vector, 1));
    int64_t held = at_first - (int64_t)device_free_bytes();
    EXPECT(held > bytes / 4 * 3, "the vector took only %lld bytes", (long long)held);
    coppice_vector_free(vector);
    held = at_first - (int64_t)device_free_bytes();
    EXPECT(held < bytes / 4, "%lld bytes are still held", (long long)held);
    coppice_context_free(context);
}

static void programs_memory_survives_a_first_run(void **state)
{
    (void)state;
    set_variable("HOME", test_folder());
    set_variable("XDG_CACHE_HOME", NULL);
    set_variable("STARPU_PERF_MODEL_DIR", NULL);
    set_variable("STARPU_BUS_CALIBRATE", "1");
    const double values[] = {1, 2, 3};
    void *mine = device_copy_of(values, sizeof values);
    coppice_context *context = new_context();
    expect_tiled_solve(context);
    coppice_context_free(context);
    double found[3] = {0};
    device_read(found, mine, sizeof found);
    assert_memory_equal(found, values, sizeof values);
    device_free(mine);
}

static void rank_opens_only_its_own_gpu(void **state)
{
    (void)state;
    unsigned long long (*opened)(void) =
        (unsigned long long (*)(void))dlsym(RTLD_DEFAULT, "presented_gpus_opened");
    if (opened == NULL || job_ranks() != 2) {
        print_message("it needs two ranks and presented GPUs\n");
        skip();
    }
    coppice_context *context = new_context();
    expect_tiled_solve(context);
    coppice_context_free(context);
    assert_int_equal(opened(), 1U << (unsigned)job_rank());

    describe_case("a context for each rank, as under PETSc's -pc_type bjacobi");
    EXPECT_OK(coppice_context_create(NULL, &context));
    assert_true(starpu_cuda_worker_get_count() > 0);
    coppice_context_free(context);
    assert_int_equal(opened(), 1U << (unsigned)job_rank());
}

/* As StarPU-MPI delivers a message that came before its receive was posted. */
static void early_message_reaches_the_gpu(void **state)
{
    (void)state;
    store blocks = {.context = new_context()};
    array target = filled_array(&blocks, 1);
    EXPECT_OK(settle(blocks.context));
    double *message = job_allocate(ROWS, sizeof *message);
    for (int i = 0; i < ROWS; i++) {
        message[i] = 7;
    }
    starpu_data_handle_t handle = block_handle(target.data);
    unsigned node =
        starpu_worker_get_memory_node((unsigned)starpu_worker_get_by_type(STARPU_CUDA_WORKER, 0));
    assert_int_equal(starpu_data_peek_node(handle, node, message, ARRAY_BYTES), 0);
    free(message);
    expect_filled(blocks.context, target, 7);
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_FOLDER(programs_memory_survives_a_first_run),
    cmocka_unit_test(rank_opens_only_its_own_gpu),
    cmocka_unit_test(early_message_reaches_the_gpu),
    TEST_WITH_VARIABLES(counts_of_gpus_and_streams_are_honoured),
    cmocka_unit_test(current_device_stays),
    TEST_WITH_VARIABLES(blocks_survive_eviction),
    TEST_WITH_VARIABLES(freed_objects_give_their_memory_back),
};

const test_group gpu_group = {"gpu", tests, COUNT_OF(tests), NULL};
