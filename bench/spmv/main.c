/* The product and conjugate gradients: beside cuSPARSE on a GPU, and beside a triad on cores. */
#include "bench/spmv/trial.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const default_matrices[] = {
    "poisson2d:4096",    "poisson3d:256",   "box3d:160",          "solid3d:80",
    "band:24000000:3",   "band:5000000:16", "bordered:3500",      "copter2:96",
    "copter2:11:3",      "mdual:52",        "uneven:1500000:50",  "scattered:150000:500",
    "pareto:6500000:12", "random:22:16",    "rmat-ordered:22:16", "rmat-shuffled:22:16",
    "poisson3d:100",     "solid3d:24",      "copter2:1",          "rmat-shuffled:18:16"};

/* Smaller matrices are shown, but left out of the means. */
static const double LARGE_BYTES = 800e6;

typedef struct settings {
    const char *graph_folder;
    bool on_cores;
    int iterations; /* of conjugate gradients; 0 to time products */
    coppice_matrix_options options;
} settings;

/* The logarithms of ratios to a rival, over the large matrices. */
typedef struct tally {
    int count;
    double to_csr;
    double to_best;
} tally;

#define SAY(...) (job_rank() == 0 ? (void)printf(__VA_ARGS__), (void)fflush(stdout) : (void)0)

static _Noreturn void show_usage(int code)
{
    puts("Usage: spmv [OPTION...] [MATRIX...]\n"
         "  --cpu            on cores alone, which is also how it runs without a GPU or on ranks\n"
         "  --cg N           time N iterations of conjugate gradients\n"
         "  --kernel NAME    force regular or irregular\n"
         "  --height H       force the strips' height\n"
         "  --graphs FOLDER  of copter2.graph and mdual.graph\n"
         "Matrices:");
    print_matrix_kinds();
    exit(code);
}

static settings parse_settings(int argc, char **argv)
{
    static const struct option known[] = {{"cpu", 0, 0, 'c'},
                                          {"cg", 1, 0, 'i'},
                                          {"kernel", 1, 0, 'k'},
                                          {"height", 1, 0, 's'},
                                          {"graphs", 1, 0, 'g'},
                                          {"help", 0, 0, 'h'},
                                          {0}};
    settings chosen = {"/usr/share/doc/libmetis-dev/examples/graphs",
                       .options = {.size = sizeof chosen.options}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'c') {
            chosen.on_cores = true;
        } else if (letter == 'i') {
            chosen.iterations = (int)strtol(optarg, NULL, 10);
        } else if (letter == 's') {
            chosen.options.strip_height = (int)strtol(optarg, NULL, 10);
        } else if (letter == 'g') {
            chosen.graph_folder = optarg;
        } else if (letter == 'k' && strcmp(optarg, "regular") == 0) {
            chosen.options.kernel = COPPICE_KERNEL_REGULAR;
        } else if (letter == 'k' && strcmp(optarg, "irregular") == 0) {
            chosen.options.kernel = COPPICE_KERNEL_IRREGULAR;
        } else {
            show_usage(letter == 'h' ? 0 : 2);
        }
    }
    return chosen;
}

/* What a product with 32-bit CSR must move, and what Coppice's does, over all ranks. */
typedef struct traffic {
    double csr;
    double ours;
    double entries;
    double halo;
} traffic;

static traffic traffic_of(const problem *given, const our_times *ours)
{
    const host_rows *a = &given->host;
    double sums[] = {12.0 * a->entries + 20.0 * a->count,
                     (double)ours->info.bytes + 16.0 * a->count, a->entries,
                     job_ranks() > 1 ? halo_bytes(given) : 0};
    job_sum(sums, 4);
    return (traffic){sums[0], sums[1], sums[2], sums[3]};
}

static void report_on_cores(const char *spec, const problem *given, const our_times *ours,
                            double triad)
{
    traffic bytes = traffic_of(given, ours);
    SAY("| %s | %.2f | %.0f | %.0f%% | %.0f%% | %.0f | %.0f | %.0f |\n", spec, ours->product * 1e3,
        bytes.csr / ours->product / 1e9, 100 * bytes.csr / ours->product / triad,
        100 * bytes.ours / ours->product / triad, ours->conversion / ours->product,
        ours->bytes_sent, bytes.halo);
}

#ifdef HAVE_CUSPARSE
static void report_on_gpu(const char *spec, const problem *given, const our_times *ours,
                          double copy, tally *sum)
{
    rival_times theirs = time_cusparse(given);
    traffic bytes = traffic_of(given, ours);
    double to_best = fmin(theirs.csr, theirs.sliced_ell) / ours->product;
    char sliced[32] = "";
    if (isfinite(theirs.sliced_ell)) {
        snprintf(sliced, sizeof sliced, "%.0f", theirs.sliced_ell * 1e6);
    }
    SAY("| %s | %.0f | %.0f | %s %d | %.0f | %.0f | %s | %.2f | %.2f | %.0f%% | %.0f%% | %.1f "
        "(%.1f) "
        "| %.2f |\n",
        spec, bytes.csr / 1e6, bytes.entries / given->host.order,
        ours->info.kernel == COPPICE_KERNEL_REGULAR ? "regular" : "irregular",
        ours->info.strip_height, ours->product * 1e6, theirs.csr * 1e6, sliced,
        theirs.csr / ours->product, to_best, 100 * bytes.csr / ours->product / copy,
        100 * bytes.ours / ours->product / copy, ours->conversion / ours->product,
        ours->first_conversion / ours->product,
        (double)ours->info.bytes / (12 * bytes.entries + 4.0 * given->host.order));
    if (bytes.csr >= LARGE_BYTES) {
        *sum = (tally){sum->count + 1, sum->to_csr + log(theirs.csr / ours->product),
                       sum->to_best + log(to_best)};
    }
}
#endif

/* Returns the bandwidth to compare with. */
static double report_header(const settings *chosen, int workers)
{
#ifdef HAVE_CUSPARSE
    if (!chosen->on_cores) {
        double copy = copy_bandwidth();
        SAY("%s, copy %.0f GB/s; cuSPARSE %d.%d\n\n", device_name(), copy / 1e9,
            cusparse_version() / 100, cusparse_version() % 100);
        if (chosen->iterations == 0) {
            SAY("| Matrix | MB | Per row | Kernel | Ours, us | CSR | Sliced ELL | To CSR | To best "
                "| "
                "Of copy | Really moved | Conversion (first) | Memory |\n"
                "|---|---|---|---|---|---|---|---|---|---|---|---|---|\n");
        }
        return copy;
    }
#endif
    job_barrier();
    double triad = triad_bandwidth();
    job_sum(&triad, 1);
    SAY("%s, %d workers on %d ranks, triad %.0f GB/s\n\n", host_processor(), workers, job_ranks(),
        triad / 1e9);
    if (chosen->iterations == 0) {
        SAY("| Matrix | ms | GB/s | Of triad | Really moved | Conversion | Bytes sent | Halo |\n"
            "|---|---|---|---|---|---|---|---|\n");
    }
    return triad;
}

static void report_cg(coppice_context *context, const char *spec, const problem *given,
                      const settings *chosen)
{
    (void)run_coppice_cg(context, given, 2); /* loads the kernels */
    cg_run ours = run_coppice_cg(context, given, chosen->iterations);
    SAY("%s: Coppice %.0f us an iteration, the whole call included; residual %.4g\n", spec,
        ours.seconds / chosen->iterations * 1e6, ours.residual);
#ifdef HAVE_CUSPARSE
    if (!chosen->on_cores) {
        cg_run theirs = run_cusparse_cg(given, chosen->iterations);
        SAY("%s: cuSPARSE and cuBLAS %.0f us, the loop alone; residual %.4g; ratio %.2f\n", spec,
            theirs.seconds / chosen->iterations * 1e6, theirs.residual,
            theirs.seconds / ours.seconds);
    }
#endif
}

int main(int argc, char **argv)
{
    settings chosen = parse_settings(argc, argv);
    job_start();
#ifdef HAVE_CUSPARSE
    chosen.on_cores = chosen.on_cores || job_ranks() > 1 || !device_is_present();
#else
    chosen.on_cores = true;
#endif
    coppice_context_options options = {sizeof options, .gpus = chosen.on_cores ? COPPICE_NONE : 1};
    coppice_context *context = NULL;
    if (job_create_context(&options, &context) != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
    double bandwidth = report_header(&chosen, job_total_info(context).cpu_workers);
    const char *const *specs =
        optind < argc ? (const char *const *)argv + optind : default_matrices;
    int count = optind < argc ? argc - optind : (int)(sizeof default_matrices / sizeof(char *));
    tally sum = {0};
    for (int m = 0; m < count; m++) {
        problem given = make_problem(specs[m], chosen.graph_folder, !chosen.on_cores);
        if (chosen.iterations > 0) {
            report_cg(context, specs[m], &given, &chosen);
        } else if (chosen.on_cores) {
            our_times ours = time_coppice(context, &given, &chosen.options);
            report_on_cores(specs[m], &given, &ours, bandwidth);
        } else {
#ifdef HAVE_CUSPARSE
            our_times ours = time_coppice(context, &given, &chosen.options);
            report_on_gpu(specs[m], &given, &ours, bandwidth, &sum);
#endif
        }
        free_problem(&given);
    }
    if (sum.count > 0) {
        SAY("\nGeometric means of the %d of %.0f MB or more: %.2f to CSR, %.2f to the best "
            "format\n",
            sum.count, LARGE_BYTES / 1e6, exp(sum.to_csr / sum.count),
            exp(sum.to_best / sum.count));
    }
    coppice_context_free(context);
    job_end();
    return 0;
}
