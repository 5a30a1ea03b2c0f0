#include "algorithms/graph/plan.h"

#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* A core writes this many streams at once without losing their cache lines. */
enum { USUAL_BUCKETS = 1024 };

/* Parts end at the ends of buckets, so many owners need more. */
enum { BUCKETS_PER_OWNER = 64 };

static bucketing choose_buckets(const coppice_graph *graph)
{
    int64_t most = larger(USUAL_BUCKETS,
                          (int64_t)BUCKETS_PER_OWNER * coppice_owner_count(graph->home.context));
    int shift = __builtin_ctz(PART_ALIGNMENT);
    while (divide_up(graph->vertices, INT64_C(1) << shift) > smaller(most, MOST_BUCKETS)) {
        shift++;
    }
    return (bucketing){shift, (int)divide_up(graph->vertices, INT64_C(1) << shift)};
}

/* As it travels; the survey's counts follow. */
typedef struct owned_survey {
    int64_t owner;
    survey found;
} owned_survey;

static size_t owned_survey_bytes(bucketing buckets)
{
    return offsetof(owned_survey, found) + (size_t)survey_bytes(buckets);
}

static owned_survey *survey_number(void *surveys, bucketing buckets, int64_t number)
{
    return (owned_survey *)((char *)surveys + (size_t)number * owned_survey_bytes(buckets));
}

static coppice_status survey_batches(build_plan *plan)
{
    coppice_context *context = plan->home->context;
    plan->surveys = NEW(&plan->home->memory, coppice_block *, plan->local_count);
    for (int b = 0; b < plan->local_count && plan->surveys != NULL; b++) {
        plan->surveys[b] = block_create(plan->home, coppice_block_owner(plan->local[b].ends),
                                        survey_bytes(plan->buckets));
    }
    coppice_status status =
        agree(context, plan->surveys == NULL ? COPPICE_OUT_OF_MEMORY : store_status(plan->home));
    for (int b = 0; b < plan->local_count && status == COPPICE_OK; b++) {
        submit_survey(context, plan->surveys[b], &plan->local[b], plan->buckets,
                      plan->graph->is_symmetric);
    }
    coppice_status settled = settle(context);
    return status != COPPICE_OK ? status : settled;
}

static coppice_status share_surveys(build_plan *plan, parcels *all)
{
    size_t bytes = owned_survey_bytes(plan->buckets);
    void *mine = arena_allocate(&plan->home->memory, plan->local_count, bytes);
    for (int b = 0; b < plan->local_count && mine != NULL; b++) {
        owned_survey *copy = survey_number(mine, plan->buckets, b);
        copy->owner = coppice_block_owner(plan->surveys[b]);
        read_block(plan->surveys[b], (char *)copy + offsetof(owned_survey, found),
                   (size_t)survey_bytes(plan->buckets));
    }
    return exchange_with_all(plan->home->context, store_status(plan->home), mine, plan->local_count,
                             bytes, &plan->home->memory, all);
}

static weight_facts facts_of_weights(const counted_batch *batches, int64_t count)
{
    weight_facts facts = {.are_integers = true, .least = INFINITY, .greatest = -INFINITY};
    for (int64_t b = 0; b < count; b++) {
        const survey *found = batches[b].found;
        if (found->arcs > 0) {
            /* One rank may give weights and another none; that one's arcs weigh 1. */
            bool has_weights = found->greatest != 0;
            facts.least =
                fmin(facts.least, has_weights ? -weight_of_key(found->greatest_negated) : 1);
            facts.greatest = fmax(facts.greatest, has_weights ? weight_of_key(found->greatest) : 1);
            facts.are_integers &= !found->has_fraction;
        }
    }
    if (facts.least > facts.greatest) {
        facts.least = facts.greatest = 1;
    }
    if (!facts.are_integers || facts.least < INT32_MIN || facts.greatest > INT32_MAX) {
        facts.type = WEIGHTS_DOUBLE;
    } else if (facts.least < 0 || facts.greatest > UINT8_MAX) {
        facts.type = WEIGHTS_INT32;
    } else {
        facts.type = facts.least == 1 && facts.greatest == 1 ? WEIGHTS_ONE : WEIGHTS_UINT8;
    }
    return facts;
}

static void add_up(build_plan *plan, void *surveys, int64_t count)
{
    coppice_graph *graph = plan->graph;
    direction outwards = graph->is_symmetric ? BOTH_WAYS : OUTGOING;
    direction inwards = graph->is_symmetric ? BOTH_WAYS : INCOMING;
    for (int64_t b = 0; b < count; b++) {
        const owned_survey *theirs = survey_number(surveys, plan->buckets, b);
        counted_batch *batch = &plan->batches[b];
        *batch = (counted_batch){(int)theirs->owner, graph->entries, &theirs->found};
        graph->entries += theirs->found.arcs;
        for (int k = 0; k < plan->buckets.count; k++) {
            plan->totals[OUTGOING][k] += records_for(batch, plan->buckets, outwards, k);
            plan->totals[INCOMING][k] += records_for(batch, plan->buckets, inwards, k);
        }
    }
    for (int k = 0; k < plan->buckets.count; k++) {
        graph->arcs += plan->totals[OUTGOING][k];
    }
    int64_t numbers = graph->entries * (graph->is_symmetric ? 2 : 1);
    graph->number_bytes = (int)larger(graph->number_bytes, numbers > UINT32_MAX ? 8 : 4);
    graph->weights = facts_of_weights(plan->batches, count);
}

coppice_status count_arcs(build_plan *plan)
{
    coppice_context *context = plan->home->context;
    plan->buckets = choose_buckets(plan->graph);
    TRY(survey_batches(plan));
    parcels all;
    TRY(share_surveys(plan, &all));
    plan->firsts = all.starts;
    int64_t count = all.starts[coppice_context_ranks(context)];
    plan->batches = NEW(&plan->home->memory, counted_batch, count);
    plan->totals[OUTGOING] = NEW(&plan->home->memory, int64_t, plan->buckets.count);
    plan->totals[INCOMING] = NEW(&plan->home->memory, int64_t, plan->buckets.count);
    TRY(agree(context, store_status(plan->home)));
    add_up(plan, all.elements, count);
    return COPPICE_OK;
}
