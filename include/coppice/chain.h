/* The cheapest order in which to multiply a chain of matrices. Matrix i, from 0, has dimensions[i]
 * rows and dimensions[i + 1] columns, and a product of p x q by q x r costs p q r. */
#ifndef COPPICE_CHAIN_H
#define COPPICE_CHAIN_H

#include <coppice/context.h>
#include <coppice/table_io.h>

typedef struct coppice_chain coppice_chain;

/* Both are exact. Of several cheapest orders they may pick different ones, but each picks the same
 * on every layout. */
typedef enum coppice_chain_method {
    COPPICE_CHAIN_AUTO = 0,   /* the polygon, unless sub-chains are wanted */
    COPPICE_CHAIN_TABLE = 1,  /* time n^3, and about 7 n^2 bytes until the chain is freed */
    COPPICE_CHAIN_POLYGON = 2 /* time n log n, on one core */
} coppice_chain_method;

typedef struct coppice_chain_options {
    size_t size;
    coppice_chain_method method;
    int wants_subchains;
} coppice_chain_options;

/* high 2^64 + low. */
typedef struct coppice_chain_cost {
    uint64_t high;
    uint64_t low;
    char decimal[40];
} coppice_chain_cost;

/* One product. An order of n matrices has n - 1, each after those that it needs. An operand below n
 * is that matrix, and any other is the result of step `operand - n`. */
typedef struct coppice_chain_step {
    int64_t left;
    int64_t right;
} coppice_chain_step;

/* Collective; waits. Rank 0's arguments hold for all ranks: at most 500 million matrices, and one
 * more dimension, each from 1 to 2^32 - 1. `options` may be NULL. */
COPPICE_API coppice_status coppice_chain_order(coppice_context *context, int64_t matrices,
                                               const int64_t *dimensions,
                                               const coppice_chain_options *options,
                                               coppice_chain **chain);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_chain_free(coppice_chain *chain);

/* The same on every rank. */
typedef struct coppice_chain_info {
    size_t size;
    int64_t matrices;
    coppice_chain_method method;
    int64_t table_bytes; /* over all ranks; 0 for the polygon */
    coppice_chain_cost cost;
    coppice_chain_cost left_to_right;
} coppice_chain_info;

COPPICE_API coppice_status coppice_chain_get_info(const coppice_chain *chain,
                                                  coppice_chain_info *info);

/* Collective; waits. The cheapest order of the `count` matrices from `first` on, as if they were a
 * chain of their own. Rank 0's range holds for all ranks, and any but the whole needs the table.
 * `least` and `steps` may be NULL. */
COPPICE_API coppice_status coppice_chain_get_order(coppice_chain *chain, int64_t first,
                                                   int64_t count, coppice_chain_cost *least,
                                                   coppice_chain_step *steps);

/* The rest are serial, and need no context. What they allocate is for free(). */

/* The order as a line of text, such as "((A1 A2) A3)"; the first matrix is number `first`. */
COPPICE_API coppice_status coppice_chain_parentheses(int64_t matrices,
                                                     const coppice_chain_step *steps, int64_t first,
                                                     char **text);

/* The independent checker: COPPICE_CHECK_FAILED unless the steps multiply the chain and cost that
 * much, and no order is cheaper. Above COPPICE_CHAIN_PROVEN matrices the last would take too long,
 * so it checks only that no rotation of one product, and no other order of a short run, is. */
#define COPPICE_CHAIN_PROVEN 1500
COPPICE_API coppice_status coppice_check_chain(int64_t matrices, const int64_t *dimensions,
                                               const coppice_chain_step *steps,
                                               const coppice_chain_cost *cost);

/* Dimensions ("30 35 15") or shapes ("30x35 35x15"): from a file as coppice/io.h takes them, from
 * one line of text, or drawn for a spec "chain:N". `options` and `info` may be NULL. */
COPPICE_API coppice_status coppice_read_chain(const char *path, int64_t *matrices,
                                              int64_t **dimensions);
COPPICE_API coppice_status coppice_read_chain_with(const char *path,
                                                   const coppice_table_options *options,
                                                   int64_t *matrices, int64_t **dimensions,
                                                   coppice_file_info *info);
COPPICE_API coppice_status coppice_parse_chain(const char *text, int64_t *matrices,
                                               int64_t **dimensions);
COPPICE_API int coppice_is_chain_spec(const char *text);
COPPICE_API coppice_status coppice_generate_chain(const char *spec, uint64_t seed,
                                                  int64_t *matrices, int64_t **dimensions);

/* A dimension a line. */
COPPICE_API coppice_status coppice_write_chain(const char *path, int64_t matrices,
                                               const int64_t *dimensions);

#endif
