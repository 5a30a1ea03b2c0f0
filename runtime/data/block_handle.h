/* A block as the rest of the runtime sees it. */
#ifndef RUNTIME_DATA_BLOCK_HANDLE_H
#define RUNTIME_DATA_BLOCK_HANDLE_H

#include "runtime/data/block.h"

#include <starpu.h>

/* Who submits the tasks on a block. */
typedef enum block_user {
    LIBRARY_ALONE,
    PROGRAM_ALONE,
    /* The library does not tell other ranks when it writes the block, so they keep no copy. */
    LIBRARY_AND_PROGRAM
} block_user;

struct coppice_block {
    coppice_context *context;
    coppice_block *previous;
    starpu_data_handle_t handle;
    starpu_data_handle_t scratch; /* for a program's tasks in that mode */
    int64_t number;               /* unique within the context and the rank */
    int64_t label; /* of one that a program sees: from 1, and the same on all ranks */
    int64_t bytes;
    int64_t *version; /* see block_lend */
    store *home;      /* if it is the program's alone */
    int64_t fences;
    int owner;
    block_user user;
    bool is_chatty;
    bool is_promised;
    bool has_content;
    bool is_blank; /* its content only stands in for one that was never written */
    bool has_held_writer;
    bool has_team; /* of CONCURRENT tasks, which StarPU takes for readers */
    bool team_is_programs;
    unsigned char sent_to[]; /* a bit per rank that has the present content */
};

bool block_is_local(const coppice_block *data);

/* A block takes memory only when it is first used. Until then, have require_memory count it. */
void block_promise_memory(coppice_block *data);

/* Whether a local block has been written. */
coppice_status block_check_content(const coppice_block *data, const char *reader);

/* Before a local block is read. If it was never written, that is a fault; but it then gets a
 * content, since StarPU would abort and other ranks would wait for it. */
coppice_status block_require_content(coppice_block *data, const char *reader);

/* Registers the block on first use, so that other ranks' blocks cost only their description. */
starpu_data_handle_t block_handle(coppice_block *data);

/* The handle, and StarPU's mode, for a task that uses the block in `mode` on a rank that has only
 * cores, or on one with GPUs. */
struct starpu_data_descr block_use(coppice_block *data, coppice_mode mode, bool only_cores);

/* What CONCURRENT comes to there; any other mode stays. */
coppice_mode mode_on_gpu(const coppice_block *data, coppice_mode mode);

/* Waits. A local block becomes `content`, then zeros. */
void block_fill(coppice_block *data, const void *content, int64_t bytes);

/* Note that a task which writes it was submitted, on whichever rank. */
void block_note_write(coppice_block *data);

#endif
