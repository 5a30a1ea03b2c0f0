/* paths/ has the codelets of shortest paths: whole searches (search.h), one search in rounds
 * (round.h), Floyd-Warshall (floyd.h), and reweighting for negative arcs (reweight.h).
 *
 * What a search for shortest paths computes with, on a core and on a GPU.
 *
 * A vertex has a label for each source, which arcs lower until none can. No cycle lowers a label
 * and rounding is monotonic, so the labels end the same in whatever order that happens. */
#ifndef CODELETS_PATHS_LABELS_H
#define CODELETS_PATHS_LABELS_H

#include "codelets/atomics.h"
#include "codelets/graph/part.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The sources of a group. */
enum { LANES = 32 };

/* Labels order as integers. A distance is one of these:
 *   NARROW  a 31-bit integer;
 *   WIDE    the bits of a double that is not negative;
 *   SIGNED  any double, for negative lengths.
 * Signed sums are rounded upwards. Rounded to the nearest, a cycle such as 1e20, -1e20 would wipe
 * out the distance of a path that comes near it.
 *
 * A second search finds the tree, along the arcs that the distances show to lie on shortest paths.
 * Its labels are the count of arcs and, below that, the predecessor. */
typedef unsigned long long label;
typedef enum label_rule { NARROW, WIDE, SIGNED, NARROW_TREE, WIDE_TREE, SIGNED_TREE } label_rule;

#define NO_LABEL (~0ULL)
#define SIGN_BIT (1ULL << 63)

#define SWITCH_LABEL_RULE(rule, CALL)                                                              \
    switch (rule) {                                                                                \
    case NARROW:                                                                                   \
        CALL(NARROW);                                                                              \
        break;                                                                                     \
    case WIDE:                                                                                     \
        CALL(WIDE);                                                                                \
        break;                                                                                     \
    case SIGNED:                                                                                   \
        CALL(SIGNED);                                                                              \
        break;                                                                                     \
    case NARROW_TREE:                                                                              \
        CALL(NARROW_TREE);                                                                         \
        break;                                                                                     \
    case WIDE_TREE:                                                                                \
        CALL(WIDE_TREE);                                                                           \
        break;                                                                                     \
    default:                                                                                       \
        CALL(SIGNED_TREE);                                                                         \
    }

SHARED_RULE bool is_tree(label_rule rule)
{
    return rule >= NARROW_TREE;
}

SHARED_RULE label_rule tree_rule(label_rule distances)
{
    return (label_rule)(distances + NARROW_TREE);
}

SHARED_RULE label_rule distance_rule(label_rule rule)
{
    return is_tree(rule) ? (label_rule)(rule - NARROW_TREE) : rule;
}

SHARED_RULE int64_t label_bytes(label_rule rule)
{
    return rule == NARROW ? 4 : 8;
}

SHARED_RULE label label_at(label_rule rule, const void *cells, int64_t index)
{
    return rule == NARROW ? ((const uint32_t *)cells)[index] : ((const label *)cells)[index];
}

SHARED_RULE void set_label(label_rule rule, void *cells, int64_t index, label value)
{
    if (rule == NARROW) {
        ((uint32_t *)cells)[index] = (uint32_t)value;
    } else {
        ((label *)cells)[index] = value;
    }
}

SHARED_RULE label label_of(label_rule rule, double distance)
{
    label bits = 0;
    distance += 0.0; /* minus zero would order last */
    memcpy(&bits, &distance, sizeof bits);
    if (distance_rule(rule) == SIGNED) {
        /* A negative double has all its bits flipped, and any other only its sign. */
        return bits ^ (-(bits >> 63) | SIGN_BIT);
    }
    return distance_rule(rule) == NARROW ? (uint32_t)distance : bits;
}

SHARED_RULE double distance_of(label_rule rule, label value)
{
    double distance = 0;
    if (distance_rule(rule) == SIGNED) {
        value ^= ((value >> 63) - 1) | SIGN_BIT;
    }
    memcpy(&distance, &value, sizeof distance);
    return distance_rule(rule) == NARROW ? (double)(uint32_t)value : distance;
}

SHARED_RULE label length_at(label_rule rule, const void *weights, weight_type type, int64_t arc)
{
    if (distance_rule(rule) != NARROW || type == WEIGHTS_DOUBLE) {
        return label_of(rule, weight_at(weights, type, arc));
    }
    return type == WEIGHTS_UINT8   ? ((const uint8_t *)weights)[arc]
           : type == WEIGHTS_INT32 ? ((const uint32_t *)weights)[arc]
                                   : 1;
}

/* The SIGNED label of the least double that is not below a + b. */
SHARED_RULE label upward_sum(double a, double b)
{
#ifdef __CUDA_ARCH__
    return label_of(SIGNED, __dadd_ru(a, b));
#else
    /* Knuth's two-sum finds what the rounding lost. The next label is the next double. */
    double sum = a + b;
    double share_of_b = sum - a;
    double lost = (a - (sum - share_of_b)) + (b - share_of_b); /* exact, or NaN after infinity */
    return label_of(SIGNED, sum) + (lost > 0);
#endif
}

/* A NARROW label and a length have 31 bits each, so their sum does not wrap. */
SHARED_RULE label extend(label_rule rule, label distance, label length)
{
    if (distance_rule(rule) == SIGNED) {
        return upward_sum(distance_of(SIGNED, distance), distance_of(SIGNED, length));
    }
    return distance_rule(rule) == NARROW
               ? (uint32_t)distance + (uint32_t)length
               : label_of(WIDE, distance_of(WIDE, distance) + distance_of(WIDE, length));
}

/* The labels of `rows` sources. Those of one vertex lie together for `lanes` of them. */
typedef struct label_table {
    label_rule rule;
    int lanes; /* 1 or LANES */
    int32_t rows;
    int32_t pitch; /* the vertices, and any padding */
    label beyond;  /* the distance of an unreached vertex, just past the cut-off */
} label_table;

SHARED_RULE int64_t cell_of(const label_table *table, int32_t row, int32_t vertex)
{
    return table->lanes == 1
               ? (int64_t)row * table->pitch + vertex
               : ((int64_t)(row / LANES) * table->pitch + vertex) * LANES + row % LANES;
}

SHARED_RULE label first_label(label_rule rule, label beyond)
{
    return is_tree(rule) ? NO_LABEL : beyond;
}

SHARED_RULE label source_label(label_rule rule)
{
    return rule == SIGNED ? SIGN_BIT : 0;
}

/* The lists of all vertices, and their lengths. */
typedef struct path_graph {
    int32_t vertices;
    int32_t arcs;
    weight_type type;
    coppice_block *lists;
    coppice_block *weights; /* a placeholder for WEIGHTS_ONE */
} path_graph;

/* Sources or targets: a run of a block that lists them, or of the vertices themselves. */
typedef struct vertex_run {
    int32_t first;
    bool is_listed;
} vertex_run;

SHARED_RULE int32_t vertex_in(vertex_run run, const int32_t *listed, int32_t index)
{
    return run.is_listed ? listed[run.first + index] : run.first + index;
}

#endif
