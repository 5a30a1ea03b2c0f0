/* Cutting a trace file, which holds every task since the context was made, to its last round. */
#ifndef BENCH_TRACE_H
#define BENCH_TRACE_H

/* For each rank, when its last task in the file started. To free(). */
double *trace_latest_starts(const char *path);

void trace_keep_later_tasks(const char *path, const double *latest_starts);

#endif
