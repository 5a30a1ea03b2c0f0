/* Tasks of the program's own, in one graph with the library's, which are written on these same
 * types. CUDA sources may include it. docs/tasks.md walks through it.
 *
 * Every rank describes the same blocks and submits the same tasks, in the same order. The order
 * and the blocks' modes give the dependencies. */
#ifndef COPPICE_TASK_H
#define COPPICE_TASK_H

#include <coppice/matrix.h>

#include <stdbool.h>

/* Owners: each GPU, and the cores of each rank without one. They count from 0, in rank order. */
COPPICE_API int coppice_owner_count(const coppice_context *context);
/* -1 if there is no such owner. */
COPPICE_API int coppice_owner_rank(const coppice_context *context, int owner);

/* Memory that tasks read and write. It appears where a task first writes it, and moves or is
 * evicted as tasks need, so it holds no pointers into blocks. */
typedef struct coppice_block coppice_block;

/* Collective. A block of under 2 GiB, aligned to 64 bytes, with no content yet. */
COPPICE_API coppice_status coppice_block_create(coppice_context *context, int owner, int64_t bytes,
                                                coppice_block **block);

/* Collective; waits. It ignores NULL and the blocks of parts. */
COPPICE_API void coppice_block_free(coppice_block *block);

COPPICE_API int coppice_block_owner(const coppice_block *block);
/* Rounded up to a multiple of 8. */
COPPICE_API int64_t coppice_block_bytes(const coppice_block *block);

/* Collective; waits for the tasks that use it. The block becomes the host memory that its owner's
 * rank passes, and zeros after that. */
COPPICE_API coppice_status coppice_block_set(coppice_block *block, const void *content,
                                             int64_t bytes);

/* Collective; waits, and returns the earliest failure so far. Every rank gets the block's first
 * bytes in host memory. */
COPPICE_API coppice_status coppice_block_get(coppice_block *block, void *content, int64_t bytes);

/* Consecutive rows of a vector or of a matrix's values. Its block holds doubles, in pairs for a
 * complex vector. A complex matrix has no parts to give. */
typedef struct coppice_part {
    coppice_block *block;
    int64_t first_row; /* from 0, as are the others */
    int64_t rows;
    int64_t first_column; /* of a vector: `columns` columns of `rows` elements, without gaps */
    int64_t columns;
    int64_t first_entry; /* of a matrix: row by row, with ascending columns, in both triangles */
    int64_t entries;
    int64_t reserved[2];
} coppice_part;

/* Collective. The parts of all ranks, by column and then by row; they last as long as the object.
 * Vectors with equally many rows and columns have like parts, and those of a matrix nest in them.
 * A task that writes a matrix's part gives the matrix new values. The first call on a matrix may
 * wait, so make it before coppice_begin. */
COPPICE_API coppice_status coppice_vector_get_parts(coppice_vector *vector,
                                                    const coppice_part **parts, int *count);
COPPICE_API coppice_status coppice_matrix_get_parts(coppice_matrix *matrix,
                                                    const coppice_part **parts, int *count);

/* What a running task is told. */
typedef struct coppice_worker {
    void *stream; /* on a GPU, a cudaStream_t: queue all work on it, and return without waiting */
    void *blas;   /* on a GPU, a cublasHandle_t that is bound to that stream */
    /* A kernel fails its task with atomicMin(failure, failure_key). */
    unsigned long long *failure;
    unsigned long long failure_key;
    coppice_context *context; /* a task makes no call on it */
} coppice_worker;

/* `data` has the address of each operand in the worker's memory, then NULLs up to
 * COPPICE_MAX_OPERANDS. Of the library it calls only coppice_fail. */
typedef void coppice_task_function(const coppice_worker *self, void *const *data,
                                   const void *arguments);

/* Fail the running task, with a message as for printf. Later tasks may be skipped. coppice_end
 * and coppice_block_get return COPPICE_TASK_FAILED and the earliest task's message on every rank.
 */
COPPICE_API void coppice_fail(const coppice_worker *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A kind of task. It and its name last as long as the context: make it static. */
typedef struct coppice_codelet {
    const char *name;
    coppice_task_function *cpu;
    coppice_task_function *cuda; /* either may be NULL */
    bool never_skipped;          /* it runs even after a failure, to keep an object sound */
    bool urgent;          /* short kernels, which must not queue behind other streams' long ones */
    bool counts_integers; /* its `flops` are not in double precision, which some GPUs are slow at */
    void *reserved[2];    /* zero */
} coppice_codelet;

typedef enum coppice_mode {
    COPPICE_READ = 1,
    COPPICE_WRITE = 2, /* the old content is not needed */
    COPPICE_READ_WRITE = 3,
    COPPICE_SCRATCH = 4, /* each worker has a copy of its own, with undefined content */
    /* Successive tasks with this mode form a team, which cores run side by side: they write apart
     * or atomically. Any other use of the block ends the team. On a GPU they run in turn.
     * A block that was never written starts undefined. */
    COPPICE_CONCURRENT = 8 | COPPICE_READ_WRITE
} coppice_mode;

typedef struct coppice_operand {
    coppice_block *data;
    coppice_mode mode;
} coppice_operand;

/* Rough figures will do: they place the task, and tell the policy how long it takes. */
typedef struct coppice_cost {
    double flops;
    double bytes; /* moved to and from memory */
    double steps; /* that a GPU must take one after another */
} coppice_cost;

typedef struct coppice_order {
    int priority; /* higher runs first */
    /* It uses memory besides its blocks, which only its owner's workers reach. */
    bool stays_at_owner;
    /* It needs the task before it, and leaves nothing to run beside it: it stays on its GPU. A lone
     * one may join them into one, which then fails as one. */
    bool in_sequence;
    int64_t position; /* orders the failures within a call of the library; zero elsewhere */
} coppice_order;

enum { COPPICE_MAX_OPERANDS = 8 };

typedef struct coppice_task {
    const coppice_codelet *codelet;
    coppice_operand operands[COPPICE_MAX_OPERANDS]; /* up to the first without a block */
    const void *arguments;                          /* copied */
    size_t argument_bytes;
    coppice_cost cost;
    coppice_order order;
    void *reserved[2]; /* zero */
} coppice_task;

#define COPPICE_ARGUMENTS(value) .arguments = &(value), .argument_bytes = sizeof(value)

/* Only submits, so use it between coppice_begin and coppice_end. The task runs at the owner of its
 * first operand, whose rank owns all its outputs. Inputs from other ranks
 * are sent to it. While 32,768 tasks of this rank are unfinished, the call waits.
 *
 * With several ranks the task starts once they have compared their tasks, at the next collective
 * call or after 4,096 submissions. A difference is refused on every rank.
 *
 * A task that cannot run is refused on the ranks that can tell, and every rank learns of it from
 * coppice_end, before any failure. So go on submitting, whatever this returns. */
COPPICE_API coppice_status coppice_submit(coppice_context *context, const coppice_task *task);

typedef enum coppice_reduction {
    COPPICE_SUM = 0,
    COPPICE_MIN = 1,
    COPPICE_MAX = 2
} coppice_reduction;

/* Submits, as coppice_submit does. Each double of `result` becomes the sum, least or greatest of
 * that double of the blocks, which are as large and on any ranks. It takes them in order, so
 * every run gives the same bits. A NaN gives NaN. */
COPPICE_API coppice_status coppice_reduce(coppice_block *result, coppice_reduction reduction,
                                          coppice_block *const *blocks, int count);

#endif
