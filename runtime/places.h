/* The owners that data blocks can have: each GPU, and the cores of each rank without one. */
#ifndef RUNTIME_PLACES_H
#define RUNTIME_PLACES_H

#include <coppice/task.h>

typedef struct place {
    int rank;
    int host;       /* the lowest rank on its host */
    int gpu;        /* among its rank's GPUs; -1 for cores */
    int workers;    /* cores or streams */
    bool has_cores; /* its rank has CPU workers */
    int64_t memory; /* a GPU's budget in bytes */
    /* Its part of the context's speed. Zero for cores that could only hold the GPUs up. */
    double share;
} place;

/* Ordered by rank, and the same on every rank. */
const place *place_at(const coppice_context *context, int index);

/* The first of a rank's places; every rank has one. */
int first_place_of(const coppice_context *context, int rank);
bool place_is_local(const coppice_context *context, int index);

/* How many CONCURRENT tasks should share `work` units at that place, given that a task needs
 * `least` of them to be worth its start: 1 on a GPU, and at most the number of cores. */
int team_size(const coppice_context *context, int index, int64_t work, int64_t least);

/* This rank's CPU workers, which run the codelets that have no CUDA implementation. */
int cpu_worker_count(void);

/* Whether tasks of a local owner can use a caller's array where it lies. */
bool place_reaches(const coppice_context *context, int index, const void *array,
                   coppice_memory memory);

/* The most that the blocks of one task may hold together, so that the tasks in flight on the
 * smallest GPU always fit it: StarPU waits for ever on one that does not. */
int64_t task_memory_limit(const coppice_context *context);

#endif
