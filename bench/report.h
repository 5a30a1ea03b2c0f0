/* The Markdown that the benchmark prints. Each line is flushed, as a run may be cut off. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/solver.h"

void report_hardware(const settings *chosen);

/* A row per solver. `ours` is Coppice's trial of the same problem, or NULL. */
void report_solvers_header(void);
void report_solver(const trial *run, const trial *ours);

/* A row per problem, from a trial per policy. */
void report_policies_header(const name_list *policies);
void report_policies(const trial *runs, int count);

void report_ranks_header(void);
void report_ranks(const trial *run);

/* The versions and settings of the solvers in the rows so far. */
void report_notes(void);

#endif
