/* The tiles of drawn fronts, dealt to owners of drawn speeds. */
#include "algorithms/fronts/dealing.h"
#include "tests/cholesky/groups.h"
#include "tests/support/draw.h"

#include <math.h>

enum {
    SIDE = 100,
    MOST_SEGMENTS = 40,
    MOST_OWNERS = 16,
    MOST_TILES = MOST_SEGMENTS * (MOST_SEGMENTS + 1) / 2
};

typedef struct drawn_front {
    front of;
    int32_t starts[MOST_SEGMENTS + 1];
    front_tile tiles[MOST_TILES];
    int owners[MOST_OWNERS];
} drawn_front;

static void lay_out(drawn_front *f, int pivot_segments, int segments, int owners)
{
    f->of = (front){.pivots = SIDE * pivot_segments,
                    .updates = SIDE * (segments - pivot_segments),
                    .segments = segments,
                    .pivot_segments = pivot_segments,
                    .starts = f->starts,
                    .tiles = f->tiles,
                    .owner_count = owners,
                    .owners = f->owners};
    for (int s = 0; s <= segments; s++) {
        f->starts[s] = SIDE * s;
    }
    for (int o = 0; o < owners; o++) {
        f->owners[o] = o;
    }
}

/* By following the elimination: each tile of the factor counts once for each other owner that
 * reads it. */
static int tiles_sent(const front *of)
{
    int sent = 0;
    for (int k = 0; k < of->pivot_segments; k++) {
        for (int i = k; i < of->segments; i++) {
            unsigned readers = 1U << (unsigned)tile_entry(of, i, k)->owner;
            for (int j = k + 1; j < of->segments; j++) {
                readers |= 1U << (unsigned)tile_entry(of, i > j ? i : j, i > j ? j : i)->owner;
            }
            sent += __builtin_popcount(readers) - 1;
        }
    }
    return sent;
}

static void owners_get_their_due_and_send_little(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        describe_case("draw %d", draw);
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        int owners = 2 + draw_below(&random, MOST_OWNERS - 1);
        int segments = 20 + draw_below(&random, MOST_SEGMENTS - 19);
        drawn_front f;
        lay_out(&f, 1 + draw_below(&random, segments), segments, owners);
        double due[MOST_OWNERS];
        double all_due = 0;
        for (int o = 0; o < owners; o++) {
            all_due += due[o] = draw % 2 == 0 ? 1 : draw_between(&random, 1, 3);
        }
        EXPECT_OK(deal_tiles(&f.of, due));
        double work[MOST_OWNERS] = {0};
        double all = 0;
        double largest = 0;
        int factor_tiles = 0;
        for (int j = 0; j < segments; j++) {
            for (int i = j; i < segments; i++) {
                work[tile_entry(&f.of, i, j)->owner] += tile_flops(&f.of, i, j);
                all += tile_flops(&f.of, i, j);
                largest = fmax(largest, tile_flops(&f.of, i, j));
                factor_tiles += j < f.of.pivot_segments;
            }
        }
        for (int o = 0; o < owners; o++) {
            EXPECT(work[o] < all * due[o] / all_due + 2 * largest,
                   "owner %d of %d has %.2f of its due", o, owners,
                   work[o] / all / (due[o] / all_due));
        }
        /* A square grid of like owners sends each tile twice less, and a deal at random to all. */
        EXPECT(tiles_sent(&f.of) <= 2 * sqrt(owners) * factor_tiles,
               "%d owners send %d tiles of %d", owners, tiles_sent(&f.of), factor_tiles);
    }
}

/* Two children have the halves of the front's update, as those of a separator do. */
static void updates_stay_with_the_childrens_owners(void **state)
{
    (void)state;
    enum { HALF = 4, SEGMENTS = 1 + 2 * HALF };
    drawn_front parent;
    drawn_front children[2];
    overlap overlaps[2][HALF];
    int first_overlap[SEGMENTS + 1] = {[SEGMENTS] = HALF};
    lay_out(&parent, 1, SEGMENTS, 2);
    for (int c = 0; c < 2; c++) {
        lay_out(&children[c], 1, 1 + HALF, 2);
        for (int t = 0; t < MOST_TILES; t++) {
            children[c].tiles[t].owner = c;
        }
        for (int s = 0; s < HALF; s++) {
            overlaps[c][s] =
                (overlap){1 + s, 1 + c * HALF + s, {SIDE * s, SIDE * s, SIDE * (s + 1)}};
        }
        children[c].of.overlaps = overlaps[c];
        children[c].of.first_overlap = first_overlap;
    }
    parent.of.first_child = &children[0].of;
    children[0].of.next_sibling = &children[1].of;
    EXPECT_OK(deal_tiles(&parent.of, (double[]){1, 1}));
    for (int j = 0; j < 2 * HALF; j++) {
        for (int i = j; i < (j / HALF + 1) * HALF; i++) {
            assert_int_equal(tile_entry(&parent.of, 1 + i, 1 + j)->owner, j / HALF);
        }
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(owners_get_their_due_and_send_little),
    cmocka_unit_test(updates_stay_with_the_childrens_owners),
};

const test_group dealing_group = {"dealing", tests, COUNT_OF(tests), NULL};
