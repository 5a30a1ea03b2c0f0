/* One source, searched in rounds by all the cores and owners of a graph's parts.
 *
 * Each owner has a label and a pending bit for every vertex. For the vertices of other owners they
 * hold its best offer, and whether that is yet to be sent. A round visits the pending vertices of a
 * part whose keys lie within the window. */
#ifndef CODELETS_PATHS_ROUND_H
#define CODELETS_PATHS_ROUND_H

#include "codelets/paths/search.h"
#include "codelets/team.h"

/* In the tally, `work` counts arcs, `pending` the vertices beyond the window, and `found` the
 * offers to send; `best` is a round_note. */
typedef struct round_blocks {
    coppice_block *tally;
    coppice_block *cells;
    coppice_block *pending;
    coppice_block *potentials; /* or a placeholder */
    coppice_block *distances;  /* for a tree */
} round_blocks;

typedef struct round_arguments {
    search_arguments search;
    index_range own;   /* the owner's vertices */
    index_range range; /* a part's vertices, or a letter's offers */
    uint32_t round;    /* from 1 */
    float threshold;
    team_member member;
} round_arguments;

typedef struct mailed_offer {
    label value;
    int32_t vertex;
} mailed_offer;

/* The greatest note is the least key that the latest round left pending. */
SHARED_RULE unsigned long long round_note(uint32_t round, float key)
{
    uint32_t bits = 0;
    memcpy(&bits, &key, sizeof bits);
    return (unsigned long long)round << 32 | ~bits;
}

/* Infinite if that round left nothing. */
static inline float key_in_note(unsigned long long note, uint32_t round)
{
    float key = 0;
    uint32_t bits = ~(uint32_t)note;
    memcpy(&key, &bits, sizeof key);
    return note >> 32 == round ? key : INFINITY;
}

/* The cells start as unreached but for the source, which is pending at its owner. */
void submit_first_round(coppice_context *context, round_blocks blocks, coppice_block *listed,
                        round_arguments given);

/* `weights` are the part's, or a placeholder. `arcs` is a guess at the round's work. */
void submit_path_round(coppice_context *context, round_blocks blocks, coppice_block *lists,
                       coppice_block *weights, round_arguments given, int64_t arcs);

/* The letter has room for all pending offers to others, and one more. */
void submit_mailing(coppice_context *context, coppice_block *letter, round_blocks blocks,
                    round_arguments given);
void submit_receipt(coppice_context *context, round_blocks blocks, coppice_block *letter,
                    round_arguments given);

typedef struct round_job {
    round_arguments given;
    search_job search;
    tally *counts;
    uint32_t *pending;
    void *extra; /* the list of sources, or a letter */
} round_job;

round_job view_round(void *const *data, const void *arguments);
round_job view_part_round(void *const *data, const void *arguments);
round_job view_mailing(void *const *data, const void *arguments);

SHARED_RULE label shared_label(label_rule rule, const void *cells, int32_t vertex)
{
    return rule == NARROW
               ? (uint32_t)load_word((const int32_t *)cells + vertex)
               : BY_DEVICE(((const volatile label *)cells)[vertex],
                           __atomic_load_n((const label *)cells + vertex, __ATOMIC_ACQUIRE));
}

/* Whether it fell. Whoever then finds the vertex pending sees the new label. */
SHARED_RULE bool lower_shared_label(label_rule rule, void *cells, int32_t vertex, label value)
{
    label old = shared_label(rule, cells, vertex);
    if (value >= old) {
        return false;
    }
#ifdef __CUDA_ARCH__
    old = rule == NARROW ? atomicMin((uint32_t *)cells + vertex, (uint32_t)value)
                         : atomicMin((label *)cells + vertex, value);
    __threadfence();
#else
    while (value < old &&
           !(rule == NARROW ? replace_if((int32_t *)cells + vertex, (int32_t)old, (int32_t)value)
                            : __sync_bool_compare_and_swap((label *)cells + vertex, old, value))) {
        old = shared_label(rule, cells, vertex);
    }
#endif
    return value < old;
}

/* Whether a pending vertex is to be visited now, which ends its wait. */
SHARED_RULE bool take_if_near(label_rule rule, const round_job *job, int32_t vertex, tally *counts)
{
    float key = key_of(rule, &job->search, vertex, shared_label(rule, job->search.cells, vertex));
    if (key > job->given.threshold) {
        counts->pending++;
        note_best(counts, round_note(job->given.round, key));
        return false;
    }
    /* The bit is cleared before the visit reads the label, so a later fall sets it again. */
    uint32_t *word = &job->pending[vertex / 32];
    BY_DEVICE((atomicAnd(word, ~bit_of(vertex)), __threadfence()),
              (void)__atomic_fetch_and(word, ~bit_of(vertex), __ATOMIC_ACQ_REL));
    return true;
}

SHARED_RULE void leave_pending(const round_job *job, int32_t vertex, float key, tally *counts)
{
    counts->found += set_bit(job->pending, vertex) && !is_within(job->given.own, vertex);
    note_best(counts, round_note(job->given.round, key));
}

SHARED_RULE void start_vertex(const round_job *job, int32_t vertex)
{
    const label_table *table = &job->given.search.table;
    int32_t source = vertex_in(job->given.search.sources, (const int32_t *)job->extra, 0);
    set_label(table->rule, job->search.cells, vertex,
              vertex == source ? source_label(table->rule)
                               : first_label(table->rule, table->beyond));
    if (vertex % 32 == 0) {
        bool has_source = vertex / 32 == source / 32 && is_within(job->given.own, source);
        job->pending[vertex / 32] = has_source ? bit_of(source) : 0;
    }
}

/* The first offer of a letter only counts the others. */
SHARED_RULE void mail_word(const round_job *job, int32_t word)
{
    mailed_offer *letter = (mailed_offer *)job->extra;
    uint32_t bits = is_within(words_of(job->given.own), word) ? 0 : take_bits(&job->pending[word]);
    int32_t at = bits != 0 ? add_to(&letter->vertex, count_bits(bits)) : 0;
    for (; bits != 0 && at < job->given.range.end; bits &= bits - 1) {
        mailed_offer *made = &letter[++at];
        made->vertex = 32 * word + count_bits(~bits & (bits - 1));
        made->value = label_at(job->given.search.table.rule, job->search.cells, made->vertex);
    }
}

/* An offer to a third owner's vertex spares us any that is worse. After a fault on another rank,
 * what arrives is undefined. */
SHARED_RULE void receive_offer(const round_job *job, int32_t index)
{
    mailed_offer made = ((const mailed_offer *)job->extra)[1 + index];
    const label_table *table = &job->given.search.table;
    if ((uint32_t)made.vertex < (uint32_t)table->pitch &&
        lower_shared_label(table->rule, job->search.cells, made.vertex, made.value) &&
        is_within(job->given.own, made.vertex)) {
        set_bit(job->pending, made.vertex);
    }
}

coppice_task_function first_round_cuda, round_cuda, mailing_cuda, receipt_cuda;

#endif
