/* A block as the rest of the runtime sees it, and as StarPU does.
 *
 * Its fields describe it as it will be once all that was submitted so far has run. Only the
 * submitting thread changes them, so they need no lock.
 *
 * StarPU has no mode for tasks that write one block side by side. It is told that a team's tasks
 * read the block, and a *barrier*, which is an empty write, comes before and after them. */
#ifndef RUNTIME_DATA_BLOCK_HANDLE_H
#define RUNTIME_DATA_BLOCK_HANDLE_H

#include <coppice/task.h>

#include <limits.h>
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
    coppice_block *previous;      /* in its store */
    starpu_data_handle_t handle;  /* NULL until it is used on this rank */
    starpu_data_handle_t scratch; /* for a program's tasks in that mode */
    void *plain;     /* its memory if it is plain, and then its handle's home; see at_hand.h */
    int opens;       /* by block_open */
    int plain_opens; /* among them; they share one acquisition if it gets a handle meanwhile */
    bool is_open_to_write; /* by one of those */
    coppice_mode held_as;  /* by the calling thread; else 0 */
    bool was_at_hand;      /* for its last use, and so keeps its memory when it is discarded */
    int64_t number;        /* unique within the context and the rank */
    int64_t label;         /* of one that a program sees: from 1, and the same on all ranks */
    int64_t bytes;
    int64_t *version;   /* see block_lend */
    struct store *home; /* if it is the program's alone */
    int64_t fences;     /* barriers so far, by which the trace tells its teams apart */
    int owner;
    block_user user;
    bool is_local;
    bool is_chatty;       /* see store */
    bool is_promised;     /* see block_promise_memory */
    bool has_content;     /* on this rank: its own, or a copy */
    bool is_blank;        /* its content only stands in for one that was never written */
    bool has_held_writer; /* see ranks/lockstep.h */
    bool has_team;        /* of CONCURRENT tasks, which StarPU takes for readers */
    bool team_is_programs;
    bool orders_host_team;   /* it is the `turn` of one */
    unsigned char sent_to[]; /* a bit per rank that has the present content */
};

static inline size_t rank_bitmap_bytes(int ranks)
{
    return ((size_t)ranks + CHAR_BIT - 1) / CHAR_BIT;
}

/* A block takes memory only when it is first used. Until then, have require_memory count it. */
void block_promise_memory(coppice_block *data);

/* Whether a local block has been written. */
coppice_status block_check_content(const coppice_block *data, const char *reader);

/* Before a local block is read. If it was never written, that is a fault; but it then gets a
 * content, since StarPU would abort and other ranks would wait for it. */
coppice_status block_require_content(coppice_block *data, const char *reader);

/* Registers the block on first use, so that other ranks' blocks cost only their description. It
 * ends the block's team. */
starpu_data_handle_t block_handle(coppice_block *data);

/* The same for a context at rest, where nothing need be waited for or woken. */
starpu_data_handle_t handle_at_rest(coppice_block *data);

/* For each block of a task that the calling thread does not run. The task may wait in a sequence,
 * and meanwhile the block must not pass for a plain one. */
void leave_to_starpu(coppice_block *data);

/* The handle, and StarPU's mode, for a task that uses the block in `mode` on a rank that has only
 * cores, or on one with GPUs. */
struct starpu_data_descr block_use(coppice_block *data, coppice_mode mode, bool only_cores);

/* What CONCURRENT comes to there; any other mode stays. */
coppice_mode mode_on_gpu(const coppice_block *data, coppice_mode mode);

/* What is submitted on the block after this waits for what came before. */
void submit_barrier(coppice_block *data);

/* The callback for a block that was acquired only to wait for it, and counted as OTHER_WORK. */
void release_at_once(void *acquired);

/* Wait for the kernels that the calling thread has launched, and give its held blocks back; see
 * at_hand.h. */
void let_go(coppice_context *context);

/* Waits for its tasks, and frees its memory. Returns the bytes that StarPU knew of. */
int64_t block_unregister(coppice_block *data);

#endif
