/* The vertices that a pass may move next, by their rounded loss. The latest comes first, which lets
 * a front cross a plateau. */
#ifndef CODELETS_DISSECTION_BUCKETS_H
#define CODELETS_DISSECTION_BUCKETS_H

#include <stdint.h>
#include <string.h>

enum { BUCKETS = 64, NO_LINK = -1 };

typedef struct queue_link {
    int32_t loss; /* what the cut would gain in weight if the vertex moved */
    int32_t previous;
    int32_t next;
} queue_link;

typedef struct bucket_queue {
    queue_link *links;
    int shift;
    uint64_t filled; /* a bit for each bucket that has a vertex */
    int32_t firsts[BUCKETS];
} bucket_queue;

/* A bucket spans a quarter to an eighth of `scale`. */
static inline int bucket_shift(int32_t scale)
{
    return scale < 8 ? 0 : 29 - __builtin_clz((unsigned)scale);
}

/* A quarter of the buckets are for gains, and the two at the ends take all beyond them. */
static inline int bucket_for(int32_t loss, int shift)
{
    int32_t bucket = (loss >> shift) + BUCKETS / 4;
    return bucket < 0 ? 0 : bucket < BUCKETS ? bucket : BUCKETS - 1;
}

static inline void open_queue(bucket_queue *queue, queue_link *links, int32_t scale)
{
    queue->links = links;
    queue->shift = bucket_shift(scale);
    queue->filled = 0;
    memset(queue->firsts, 0xff, sizeof queue->firsts);
}

static inline int bucket_of(const bucket_queue *queue, int32_t vertex)
{
    return bucket_for(queue->links[vertex].loss, queue->shift);
}

static inline void enqueue(bucket_queue *queue, int32_t vertex)
{
    int bucket = bucket_of(queue, vertex);
    int32_t next = queue->firsts[bucket];
    queue->links[vertex].previous = NO_LINK;
    queue->links[vertex].next = next;
    if (next != NO_LINK) {
        queue->links[next].previous = vertex;
    }
    queue->firsts[bucket] = vertex;
    queue->filled |= 1ULL << bucket;
}

/* Call it before the loss changes, since that finds the bucket. */
static inline void dequeue(bucket_queue *queue, int32_t vertex)
{
    queue_link link = queue->links[vertex];
    if (link.next != NO_LINK) {
        queue->links[link.next].previous = link.previous;
    }
    if (link.previous != NO_LINK) {
        queue->links[link.previous].next = link.next;
    } else {
        int bucket = bucket_of(queue, vertex);
        queue->firsts[bucket] = link.next;
        queue->filled &= ~((uint64_t)(link.next == NO_LINK) << bucket);
    }
}

/* The queue is not empty. */
static inline int32_t take_cheapest(bucket_queue *queue)
{
    int32_t vertex = queue->firsts[__builtin_ctzll(queue->filled)];
    dequeue(queue, vertex);
    return vertex;
}

#endif
