#include "bench/report.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdio.h>

enum { MOST_SOLVERS = 5 };

/* The first trial of each solver, for its description. */
static trial described[MOST_SOLVERS];
static bool any_ordering_given;

static void end_line(void)
{
    putchar('\n');
    fflush(stdout);
}

/* The first `labels` columns are text, and the others numbers. */
static void print_header(const char *const *titles, int count, int labels)
{
    for (int i = 0; i < count; i++) {
        printf("| %s ", titles[i]);
    }
    puts("|");
    for (int i = 0; i < count; i++) {
        fputs(i < labels ? "|---" : "|--:", stdout);
    }
    putchar('|');
    end_line();
}

#define PRINT_HEADER(titles, labels) print_header(titles, sizeof(titles) / sizeof *(titles), labels)

/* To three digits; a dash for what was not measured. */
static void print_figure(double figure)
{
    if (figure > 0 && isfinite(figure)) {
        printf(figure >= 100 && figure < 1e5 ? " %.0f |" : " %#.3g |", figure);
    } else {
        fputs(" - |", stdout);
    }
}

static void print_analysis_time(const trial *run)
{
    any_ordering_given |= run->was_given_ordering;
    printf(" %.3g%s |", run->analyse_seconds, run->was_given_ordering ? "†" : "");
}

static void print_backward_error(const trial *run)
{
    if (run->finished) {
        printf(" %.1e%s |", run->backward_error, run->correct ? "" : " WRONG");
    } else {
        fputs(" FAILED |", stdout);
    }
}

static void remember_description(const trial *run)
{
    for (int i = 0; i < MOST_SOLVERS && described[i].solver != run->solver; i++) {
        if (described[i].solver == NULL) {
            described[i] = *run;
            return;
        }
    }
}

void report_hardware(const settings *chosen)
{
    const char *(*blas_config)(void) = (const char *(*)(void))host_function("openblas_get_config");
    printf("%s, %ld cores; %s", host_processor(), host_cores(),
           chosen->use_gpu && device_is_present() ? device_name() : "no GPU");
    if (blas_config != NULL) {
        printf("; %s", blas_config());
    }
    printf(".\nTimes are in seconds. Factor and solve are the best of %d, with %d right-hand "
           "side%s.\n",
           chosen->repeats, chosen->right_hand_sides, chosen->right_hand_sides > 1 ? "s" : "");
    end_line();
}

void report_solvers_header(void)
{
    static const char *const titles[] = {
        "Problem",     "Solver",         "n",           "Entries of L", "Flops",
        "Analyse",     "First factor",   "Total",       "Factor",       "TFLOP/s",
        "Solve",       "Backward error", "Peak GPU GB", "Total ratio",  "Factor ratio",
        "Solve ratio", "Memory ratio"};
    puts("The total is the analysis, the first factor and the first solve.\n"
         "A ratio is Coppice's figure over that of the row's solver.\n");
    PRINT_HEADER(titles, 2);
}

/* From matrix to solution; 0 if the ordering was not part of it. */
static double total_seconds(const trial *run)
{
    return run->was_given_ordering
               ? 0
               : run->analyse_seconds + run->first_factor_seconds + run->first_solve_seconds;
}

void report_solver(const trial *run, const trial *ours)
{
    remember_description(run);
    printf("| %s | %s | %lld |", run->system->name, run->solver->name, (long long)run->system->n);
    print_figure(run->factor_entries);
    print_figure(run->factor_flops);
    print_analysis_time(run);
    print_figure(run->first_factor_seconds);
    print_figure(total_seconds(run));
    print_figure(run->factor_seconds);
    print_figure(run->factor_flops * 1e-12 / run->factor_seconds);
    print_figure(run->solve_seconds);
    print_backward_error(run);
    print_figure(run->peak_device_bytes * 1e-9);
    bool comparable = ours != NULL && ours->correct && run->correct;
    print_figure(comparable ? total_seconds(ours) / total_seconds(run) : 0);
    print_figure(comparable ? ours->factor_seconds / run->factor_seconds : 0);
    print_figure(comparable ? ours->solve_seconds / run->solve_seconds : 0);
    print_figure(comparable ? ours->peak_device_bytes / run->peak_device_bytes : 0);
    end_line();
}

void report_policies_header(const name_list *policies)
{
    const char *titles[1 + MOST_NAMES] = {"Problem"};
    for (int i = 0; i < policies->count; i++) {
        titles[1 + i] = policies->names[i];
    }
    puts("Coppice's factor time under each policy, and its ratio to the best.\n");
    print_header(titles, 1 + policies->count, 1);
}

void report_policies(const trial *runs, int count)
{
    remember_description(runs);
    double best = INFINITY;
    for (int i = 0; i < count; i++) {
        best = runs[i].correct ? fmin(best, runs[i].factor_seconds) : best;
    }
    printf("| %s |", runs->system->name);
    for (int i = 0; i < count; i++) {
        if (runs[i].correct) {
            printf(" %#.3g (%.2f) |", runs[i].factor_seconds, runs[i].factor_seconds / best);
        } else {
            print_backward_error(&runs[i]);
        }
    }
    end_line();
}

void report_ranks_header(void)
{
    static const char *const titles[] = {"Problem",
                                         "Ranks",
                                         "Entries of L",
                                         "Analyse",
                                         "First factor",
                                         "Factor",
                                         "TFLOP/s",
                                         "Solve",
                                         "Backward error",
                                         "Imbalance",
                                         "GB sent in a factor",
                                         "Peak host GB",
                                         "GB in the analysis"};
    puts("The peak is the resident memory of the fullest rank. The last column is the sum "
         "over all ranks\nof its growth during the analysis.\n");
    PRINT_HEADER(titles, 1);
}

void report_ranks(const trial *run)
{
    remember_description(run);
    printf("| %s | %d |", run->system->name, job_ranks());
    print_figure(run->factor_entries);
    print_analysis_time(run);
    double figures[] = {run->first_factor_seconds, run->factor_seconds,
                        run->factor_flops * 1e-12 / run->factor_seconds, run->solve_seconds};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        print_figure(figures[i]);
    }
    print_backward_error(run);
    print_figure(run->imbalance);
    print_figure(run->bytes_sent * 1e-9);
    print_figure(run->peak_host_bytes * 1e-9);
    print_figure(run->analysis_bytes * 1e-9);
    end_line();
}

void report_notes(void)
{
    end_line();
    for (int i = 0; i < MOST_SOLVERS && described[i].solver != NULL; i++) {
        printf("- %s %s.\n", described[i].solver->name, described[i].description);
    }
    if (any_ordering_given) {
        puts("- † Without the ordering, which is Coppice's and was computed earlier.");
    }
    fflush(stdout);
}
