/* Move rows from several arrays into one, through lists of indices, adding in a fixed order. */
#ifndef CODELETS_ARRAY_GATHER_H
#define CODELETS_ARRAY_GATHER_H

#include "codelets/array/array.h"

/* Row numbers: element i is offset + i, or offset + indices[list + i]. */
typedef struct row_list {
    int64_t list;
    int32_t offset;
    bool is_listed;
} row_list;

/* For i below `count`, row to[i] of the target takes row from[i] of the source; or, with
 * has_runs, the sum of the rows from[runs[i]] to from[runs[i + 1] - 1]. No row of the target
 * appears twice in one link. */
typedef struct gather_link {
    coppice_block *source;
    int32_t source_rows;
    int32_t count;
    row_list to;
    row_list from;
    int64_t runs;
    bool has_runs;
    bool has_pairs;         /* each row that `count` and the lists name is two of the arrays' */
    const double *in_place; /* without a source block: an array that the target's owner reaches */
} gather_link;

typedef enum gather_mode {
    GATHER_ADD,      /* to what the target holds */
    GATHER_REPLACE,  /* the target becomes the sum of the links, and zero elsewhere */
    GATHER_OVERWRITE /* the rows of each link are assigned, and the others kept */
} gather_mode;

/* `indices` holds int32 numbers; it may be NULL if no link has a list. */
void submit_gather(coppice_context *context, array target, gather_mode mode, coppice_block *indices,
                   const gather_link *links, int link_count, coppice_order order);

/* The special case of one whole array of the same shape. */
void submit_gather_all(coppice_context *context, array target, gather_mode mode,
                       coppice_block *source, coppice_order order);

enum { LINKS_PER_TASK = COPPICE_MAX_OPERANDS - 2 };

/* The operands are the target, each link's source block, then the indices if there are any. */
typedef struct gather_arguments {
    int32_t rows;
    int32_t columns;
    bool clears;
    int indices;        /* which operand */
    int assigned_links; /* the first so many assign, and the rest add */
    int link_count;
    gather_link links[LINKS_PER_TASK];
} gather_arguments;

coppice_task_function gather_cuda;

#endif
