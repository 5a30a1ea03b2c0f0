/* A threaded BLAS slows small calls, so the library holds it to one thread and then gives the
 * host its count back. This program stands between the two, and sees the count at every call. */
#include "tests/cholesky/factored.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum { HOST_THREADS = 3 };

static int (*get_threads)(void);
static void (*set_threads)(int);
static atomic_int calls;
static atomic_int threaded_calls;

/* Declared here, as the vendors' headers disagree on the names of these types. */
typedef void gemm_function(int order, int transpose_a, int transpose_b, int m, int n, int k,
                           double alpha, const double *a, int lda, const double *b, int ldb,
                           double beta, double *c, int ldc);
typedef void syrk_function(int order, int triangle, int transpose, int n, int k, double alpha,
                           const double *a, int lda, double beta, double *c, int ldc);
gemm_function cblas_dgemm;
syrk_function cblas_dsyrk;

static void *count_call_of(const char *name)
{
    calls++;
    threaded_calls += get_threads() != 1;
    return dlsym(RTLD_NEXT, name);
}

void cblas_dgemm(int order, int transpose_a, int transpose_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc)
{
    gemm_function *real = (gemm_function *)count_call_of(__func__);
    real(order, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void cblas_dsyrk(int order, int triangle, int transpose, int n, int k, double alpha,
                 const double *a, int lda, double beta, double *c, int ldc)
{
    syrk_function *real = (syrk_function *)count_call_of(__func__);
    real(order, triangle, transpose, n, k, alpha, a, lda, beta, c, ldc);
}

static const char *start_blas_threads(void)
{
    get_threads = (int (*)(void))dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
    set_threads = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (get_threads == NULL || set_threads == NULL) {
        return "the BLAS is not OpenBLAS";
    }
    set_threads(HOST_THREADS);
    return get_threads() == HOST_THREADS ? NULL : "this OpenBLAS has no threads";
}

static void expect_serial_calls_and_host_count(int host_threads)
{
    assert_true(atomic_exchange(&calls, 0) > 0);
    assert_int_equal(threaded_calls, 0);
    assert_int_equal(get_threads(), host_threads);
}

static void one_thread_inside_and_the_hosts_outside(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:14");
    factored system = factored_plainly(&a, OPTIONS(.tile_size = 64, .subtree_bytes = 262144));
    expect_solves(&system, &a, 40, REFINED_ERROR);
    expect_serial_calls_and_host_count(HOST_THREADS);

    /* The host changes its mind between calls. */
    set_threads(2);
    EXPECT_OK(coppice_begin(system.context));
    EXPECT_OK(refactor(&system, &a));
    EXPECT_OK(coppice_end(system.context));
    expect_serial_calls_and_host_count(2);

    *value_at(&a, 0, 0) = -1;
    EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_POSITIVE_DEFINITE);
    assert_int_equal(get_threads(), 2);
    free_factored(&system);
    free_entries(&a);
    close_shared_context();
    assert_int_equal(get_threads(), 2);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_inside_and_the_hosts_outside)};
    static const test_group group = {"blas_threads", tests, COUNT_OF(tests), start_blas_threads};
    return run_groups(argc, argv, (const test_group *[]){&group}, 1);
}
