/* What the command line asks of the benchmark. */
#ifndef BENCH_SETTINGS_H
#define BENCH_SETTINGS_H

#include <coppice/solver.h>

#include <stdbool.h>
#include <stdint.h>

enum { MOST_NAMES = 32 };

typedef struct name_list {
    int count;
    const char *names[MOST_NAMES];
} name_list;

typedef enum problem_kind {
    DEFINITE,
    INDEFINITE,
    UNSYMMETRIC,
    COMPLEX_SYMMETRIC,
    PROBLEM_KINDS
} problem_kind;

typedef struct settings {
    name_list problems;
    name_list solvers;
    name_list policies;
    const char *graph_folder;
    const char *ordering_folder;
    const char *trace_folder;
    const char *cudss_threading_layer;
    const char *mkl_library;
    problem_kind kind;
    coppice_precision precision;
    bool use_gpu;
    bool order_only;
    bool use_metis;
    bool reproducible;
    bool verbose;
    int repeats;
    int right_hand_sides;
    int tile_size;
    int64_t subtree_bytes;
    int64_t gpu_memory;
} settings;

/* Exits after --help and on wrong usage. The settings point into `argv`. */
settings parse_settings(int argc, char **argv);

bool has_name(const name_list *list, const char *name);

#endif
