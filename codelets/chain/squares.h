/* A core's work on one square. Included once for each arithmetic, with COST as its type, PAIR as
 * one that holds the product of two dimensions, and NAMED to tell the functions apart. */

/* Try the splits in square k for the square (a, b). */
VECTORISED static void NAMED(try_splits)(const tile_view *view, int32_t a, int32_t k, int32_t b)
{
    const COST *left = (const COST *)square_in(view, a, k);
    const COST *right = (const COST *)square_in(view, k, b);
    COST *costs = (COST *)square_in(view, a, b);
    int32_t *splits = (int32_t *)(costs + SQUARE_CELLS);
    COST unknown;
    memset(&unknown, UNKNOWN_BYTE, sizeof unknown);
    PAIR ends[SQUARE];
    PAIR between[SQUARE];
    for (int j = 0; j < SQUARE; j++) {
        between[j] = view->dimensions[k * SQUARE + j];
        ends[j] = view->dimensions[b * SQUARE + j];
    }
    for (int i = 0; i < SQUARE; i++, left += SQUARE, costs += SQUARE, splits += SQUARE) {
        PAIR pairs[SQUARE];
        COST best[SQUARE];
        for (int j = 0; j < SQUARE; j++) {
            pairs[j] = (PAIR)view->dimensions[a * SQUARE + i] * between[j];
            best[j] = unknown;
        }
        for (int m = 0; m < SQUARE; m++) {
#pragma GCC unroll 8
            for (int j = 0; j < SQUARE; j++) {
                COST tried = (COST)pairs[m] * ends[j] + left[m] + right[m * SQUARE + j];
                best[j] = tried < best[j] ? tried : best[j];
            }
        }
        /* Few squares improve a span, so its split is looked for only then. */
        int any = 0;
        for (int j = 0; j < SQUARE; j++) {
            any |= best[j] <= costs[j];
        }
        for (int j = 0; j < SQUARE && any; j++) {
            if (best[j] < costs[j] || (best[j] == costs[j] && k * SQUARE < splits[j])) {
                int m = 0;
                while ((COST)pairs[m] * ends[j] + left[m] + right[m * SQUARE + j] != best[j]) {
                    m++;
                }
                costs[j] = best[j];
                splits[j] = k * SQUARE + m;
            }
        }
    }
}

/* Try the splits among the square's own vertices for the span of row i and column j. */
static void NAMED(finish_span)(const tile_view *view, int32_t a, int32_t b, int i, int j,
                               COST *const squares[3])
{
    const COST *row_diagonal = squares[0];
    const COST *column_diagonal = squares[1];
    COST *costs = squares[2];
    int32_t *splits = (int32_t *)(costs + SQUARE_CELLS);
    const uint32_t *rows = view->dimensions + (int64_t)a * SQUARE;
    const uint32_t *columns = view->dimensions + (int64_t)b * SQUARE;
    COST pair = (COST)rows[i] * columns[j];
    COST best = (b - a) * SQUARE + j - i == 1 ? 0 : costs[i * SQUARE + j];
    int32_t split = splits[i * SQUARE + j];
    /* The lowest of equal splits must win. These lie below all tried so far, so they go downwards
     * and take a tie; the next lie above, and take none. */
    for (int k = a == b ? j - 1 : SQUARE - 1; k > i; k--) {
        COST tried = pair * rows[k] + row_diagonal[i * SQUARE + k] + costs[k * SQUARE + j];
        split = tried <= best ? a * SQUARE + k : split;
        best = tried <= best ? tried : best;
    }
    for (int k = 0; k < j && a != b; k++) {
        COST tried = pair * columns[k] + costs[i * SQUARE + k] + column_diagonal[k * SQUARE + j];
        split = tried < best ? b * SQUARE + k : split;
        best = tried < best ? tried : best;
    }
    costs[i * SQUARE + j] = best;
    splits[i * SQUARE + j] = split;
}

/* Each span comes after those within it. */
static void NAMED(finish_square)(const tile_view *view, int32_t a, int32_t b)
{
    COST *const squares[3] = {(COST *)square_in(view, a, a), (COST *)square_in(view, b, b),
                              (COST *)square_in(view, a, b)};
    for (int i = SQUARE - 1; i >= 0; i--) {
        for (int j = a == b ? i + 1 : 0; j < SQUARE; j++) {
            NAMED(finish_span)(view, a, b, i, j, squares);
        }
    }
}

#undef COST
#undef PAIR
#undef NAMED
