/* A weak row whose partner lies in a separator would have to join it there. Mostly another of its
 * neighbours can lead it instead, such as any velocity around a pressure. But the earliest for each
 * would not do: the pressures of a closed region are singular together.
 *
 * So a row may lead only the last of its neighbours that still wait for a leader, which makes the
 * chosen entries a triangular matrix. The earliest such offer is taken first. On a gradient that is
 * Prim's spanning tree, and each region then sends one row to its separator. When there is no
 * offer, a row takes its partner, which cannot have gone to another while that row was waiting. */
#include "algorithms/matching/pairs.h"

#include "algorithms/matching/heap.h"

/* The most for an entry in the inverse of that triangle, which small entries can make grow
 * exponentially. The pivots are then no smaller than its square's reciprocal. */
static const double MOST_GROWTH = 10;

enum { WAITING = -1 };

/* A row as a leader. */
typedef struct candidate {
    int32_t waiting;   /* neighbours; 0 for a row that cannot lead */
    int32_t last;      /* the exclusive or of those */
    int32_t inherited; /* the level of growth that the others pass on */
} candidate;

typedef struct election {
    const row_pairs *pairs;
    const int32_t *position;
    int32_t most_growth;
    int32_t *leaders;
    candidate *candidates;
    int32_t *earliest; /* by waiting row: the position of its best offer */
    item_heap offers;
} election;

static coppice_status list_candidates(void *object, portion part)
{
    const election *e = object;
    const row_pairs *pairs = e->pairs;
    const magnitudes a = pairs->matched.a;
    int32_t weak = level_of(WEAK_DIAGONAL);
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        candidate own = {0};
        bool can_lead = pairs->roles[i] == LEADS || scaled_diagonal(&pairs->matched, i) >= weak;
        for (int64_t k = a.rows.starts[i]; can_lead && k < a.rows.starts[i + 1]; k++) {
            if (pairs->roles[a.rows.items[k]] == FOLLOWS && a.levels[k] != NO_LEVEL) {
                own.waiting++;
                own.last ^= a.rows.items[k];
            }
        }
        e->candidates[i] = own;
        e->leaders[i] = WAITING;
        e->earliest[i] = INT32_MAX;
    }
    return COPPICE_OK;
}

static int32_t growth_with(const election *e, int32_t leader, int32_t row)
{
    const matched_matrix *m = &e->pairs->matched;
    int32_t scaled = level_at(&m->a, row, leader) - m->heights[row] - m->heights[leader];
    return e->candidates[leader].inherited - scaled;
}

static void offer(election *e, int32_t leader)
{
    int32_t row = e->candidates[leader].last;
    if (e->candidates[leader].waiting == 1 && e->position[leader] < e->earliest[row] &&
        (leader == e->pairs->partners[row] || growth_with(e, leader, row) <= e->most_growth)) {
        e->earliest[row] = e->position[leader];
        push_item(&e->offers, e->position[leader], leader);
    }
}

static void appoint(election *e, int32_t leader, int32_t row)
{
    const matched_matrix *m = &e->pairs->matched;
    lists rows = m->a.rows;
    int32_t growth = (int32_t)smaller(growth_with(e, leader, row), e->most_growth);
    e->leaders[row] = leader;
    e->candidates[leader].waiting = 0;
    for (int64_t k = rows.starts[row]; k < rows.starts[row + 1]; k++) {
        candidate *other = &e->candidates[rows.items[k]];
        if (other->waiting > 0 && m->a.levels[k] != NO_LEVEL) {
            int32_t scaled = m->a.levels[k] - m->heights[row] - m->heights[rows.items[k]];
            *other = (candidate){other->waiting - 1, other->last ^ row,
                                 (int32_t)larger(other->inherited, growth + scaled)};
            if (other->waiting == 1) {
                offer(e, rows.items[k]);
            }
        }
    }
}

static void take_offers(election *e)
{
    while (e->offers.count > 0) {
        int32_t leader = pop_item(&e->offers).item;
        if (e->candidates[leader].waiting == 1) {
            appoint(e, leader, e->candidates[leader].last);
        }
    }
}

coppice_status choose_leaders(const row_pairs *pairs, const int32_t *position, int32_t *leaders)
{
    static const host_loop listing = HOST_LOOP("list leaders", list_candidates);
    lists rows = pairs->matched.a.rows;
    arena memory = {0};
    election e = {pairs,
                  position,
                  level_of(MOST_GROWTH),
                  .candidates = NEW_UNSET(&memory, candidate, rows.count),
                  .earliest = NEW_UNSET(&memory, int32_t, rows.count),
                  .offers.words = NEW_UNSET(&memory, uint64_t, rows.count)};
    e.leaders = leaders;
    coppice_status status =
        memory.failed ? COPPICE_OUT_OF_MEMORY
                      : run_loop(rows.context, &listing, &e, rows.count, grain_of_rows(rows));
    for (int32_t i = 0; i < rows.count && status == COPPICE_OK; i++) {
        if (e.candidates[i].waiting == 1) {
            offer(&e, i);
        }
    }
    for (int32_t i = 0; i < rows.count && status == COPPICE_OK; i++) {
        take_offers(&e);
        if (pairs->roles[i] == FOLLOWS && leaders[i] == WAITING) {
            appoint(&e, pairs->partners[i], i);
        }
    }
    arena_release(&memory);
    return status;
}
