/* Each vertex has a *seat*, and starts on its own. A path goes on from a vertex to the one whose
 * seat it takes. The sources give theirs up for good, and a sink needs none. So the paths are most
 * when the fewest vertices are left standing.
 *
 * Those take seats by push and relabel, first in first out. A seat's price is a lower bound on the
 * vertices that must move on if it is taken. */
#include "codelets/dissection/flow.h"

enum { NOBODY = -1, NO_SEAT = -1 };

typedef struct seating {
    flow_network net;
    int32_t *sitters; /* by seat */
    int32_t *seats;   /* by vertex */
    int32_t *prices;  /* net.count for a seat that cannot be freed */
    int32_t *standing;
    int32_t standing_count;
    int32_t *queue; /* of a search, with one spare element */
    uint8_t *is_reached;
} seating;

/* Adds the neighbours that are new to the queue. Returns its end. */
static inline int32_t reach_from(const seating *s, int32_t v, int32_t end)
{
    const int32_t *restrict heads = s->net.heads;
    int32_t *restrict queue = s->queue;
    uint8_t *restrict is_reached = s->is_reached;
    for (int32_t arc = s->net.firsts[v], stop = s->net.firsts[v + 1]; arc < stop; arc++) {
        int32_t head = queue[end] = heads[arc];
        end += !is_reached[head];
        is_reached[head] = true;
    }
    return end;
}

/* Returns how many there are. */
static int32_t start_search(const seating *s, int role)
{
    int32_t end = 0;
    for (int32_t v = 0, count = s->net.count; v < count; v++) {
        s->queue[end] = v;
        end += s->is_reached[v] = (s->net.roles[v] & role) != 0;
    }
    return end;
}

/* Set every price exactly. The search reaches the vertices that could give up their seats. */
static void measure_prices(const seating *s)
{
    for (int32_t v = 0, count = s->net.count; v < count; v++) {
        s->prices[v] = count;
    }
    int32_t end = start_search(s, IS_SINK);
    for (int32_t k = 0, price = 0; k < end; price++) {
        for (int32_t layer_end = end; k < layer_end; k++) {
            int32_t seat = s->seats[s->queue[k]];
            if (seat != NO_SEAT) {
                s->prices[seat] = price;
                end = reach_from(s, seat, end);
            }
        }
    }
}

/* The cheapest, which then costs more than the second would have. Returns who stands instead. */
static inline int32_t take_seat(const seating *s, int32_t v)
{
    const int32_t *prices = s->prices;
    int64_t dearest = (int64_t)s->net.count << 32;
    int64_t best = dearest;
    int64_t second = dearest;
    for (int32_t arc = s->net.firsts[v], stop = s->net.firsts[v + 1]; arc < stop; arc++) {
        int64_t offer = (int64_t)prices[s->net.heads[arc]] << 32 | s->net.heads[arc];
        second = smaller(second, larger(best, offer));
        best = smaller(best, offer);
    }
    if (best == dearest) {
        return NOBODY;
    }
    int32_t seat = s->seats[v] = (int32_t)(uint32_t)best;
    int32_t sitter = s->sitters[seat];
    s->prices[seat] = (int32_t)smaller((second >> 32) + 1, s->net.count);
    s->sitters[seat] = v;
    s->seats[sitter] = NO_SEAT;
    return s->net.roles[sitter] & IS_SINK ? NOBODY : sitter;
}

/* Until the prices are worth measuring again. False if nobody could get a seat. */
static bool move_for_a_while(seating *s)
{
    int32_t count = 0;
    for (int32_t k = 0; k < s->standing_count; k++) {
        s->standing[count] = s->standing[k];
        count += s->is_reached[s->standing[k]];
    }
    bool has_hope = count > 0;
    for (int64_t left = s->net.count / 4 + 1; left > 0 && count > 0;) {
        int32_t kept = 0;
        for (int32_t k = 0; k < count; k++) {
            int32_t next = s->standing[kept] = take_seat(s, s->standing[k]);
            kept += next != NOBODY;
        }
        left -= count;
        count = kept;
    }
    s->standing_count = count;
    return has_hope;
}

/* The search reaches the seats that a vertex could have if another stood for it. */
static void cut_near_sources(const seating *s, uint8_t *sides)
{
    int32_t count = s->net.count;
    memset(sides, 1, (uint32_t)count);
    int32_t end = start_search(s, IS_SOURCE);
    for (int32_t v = 0; v < count; v++) {
        if (s->seats[v] == NO_SEAT && !(s->net.roles[v] & IS_SINK)) {
            sides[v] = 0;
            end = reach_from(s, v, end);
        }
    }
    for (int32_t k = 0; k < end; k++) {
        int32_t sitter = s->sitters[s->queue[k]];
        if (sitter != NOBODY) {
            sides[sitter] = 0;
            end = reach_from(s, sitter, end);
        }
    }
    for (int32_t v = 0; v < count; v++) {
        sides[v] += sides[v] & s->is_reached[v];
    }
}

coppice_status find_smallest_cuts(flow_network network, uint8_t *cuts)
{
    int64_t count = network.count;
    arena memory = {0};
    int32_t *words = NEW_UNSET(&memory, int32_t, 5 * count + 1 + divide_up(count, 4));
    if (words == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    seating s = {network,
                 words,
                 words + count,
                 words + 2 * count,
                 words + 3 * count,
                 .queue = words + 4 * count,
                 .is_reached = (uint8_t *)(words + 5 * count + 1)};
    for (int32_t v = 0; v < count; v++) {
        s.sitters[v] = s.seats[v] = network.roles[v] & IS_SOURCE ? NOBODY : v;
        s.standing[s.standing_count] = v;
        s.standing_count += network.roles[v] == IS_SOURCE;
    }
    do {
        measure_prices(&s);
    } while (move_for_a_while(&s));
    for (int32_t v = 0; v < count; v++) {
        cuts[count + v] = s.prices[v] < count ? 1 : s.is_reached[v] ? MIDDLE : 0;
    }
    cut_near_sources(&s, cuts);
    arena_release(&memory);
    return COPPICE_OK;
}
