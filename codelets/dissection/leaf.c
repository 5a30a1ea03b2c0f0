/* A leaf is so small that its elimination graph fits the first cache as rows of bits. Degrees are
 * then exact, and cheaper than a quotient graph's estimates. */
#include "codelets/dissection/leaf.h"

#include "codelets/dissection/minimum_degree.h"
#include "codelets/vectorised.h"
#include "runtime/status.h"

/* The leaf's own vertices take the first bits, and its neighbours the rest; too many share them. */
enum { ROW_WORDS = 12, ROW_BITS = 64 * ROW_WORDS, TABLE_BITS = 11, TABLE = 1 << TABLE_BITS };

typedef struct bit_graph {
    int count;
    int words;
    uint64_t rows[LARGEST_LEAF][ROW_WORDS]; /* each has its own vertex too */
    uint32_t scores[LARGEST_LEAF];          /* the vertex is in the low byte */
} bit_graph;

/* From names to bits. It holds at most ROW_BITS of them, so a search always meets a free slot. */
typedef struct bit_table {
    int used;
    uint32_t names[TABLE]; /* UINT32_MAX in a free slot */
    int16_t bits[TABLE];
} bit_table;

static inline int bit_for(bit_table *table, uint32_t name)
{
    uint32_t slot = name * 0x9e3779b1U >> (32 - TABLE_BITS);
    while (table->names[slot] != name && table->names[slot] != UINT32_MAX) {
        slot = (slot + 1) % TABLE;
    }
    if (table->names[slot] == name) {
        return table->bits[slot];
    }
    if (table->used == ROW_BITS) {
        return LARGEST_LEAF + (int)(slot % (ROW_BITS - LARGEST_LEAF));
    }
    table->names[slot] = name;
    table->bits[slot] = (int16_t)table->used;
    return table->used++;
}

static inline void mark_bit(uint64_t *row, int bit)
{
    row[(unsigned)bit / 64] |= 1ULL << (unsigned)bit % 64;
}

/* A hub goes by its row, past the vertices' names. */
static void add_ties(const dissection *job, int32_t name, bit_table *table, uint64_t *bits)
{
    const row_graph tied = job->tied_hubs;
    for (int64_t e = tied.starts[name]; e < tied.starts[name + 1]; e++) {
        mark_bit(bits, bit_for(table, (uint32_t)job->whole.count + (uint32_t)tied.items[e]));
    }
}

static void fill_rows(const dissection *job, const int32_t *names, bit_graph *graph)
{
    const level *whole = &job->whole;
    bit_table table;
    table.used = 0;
    memset(table.names, 0xff, sizeof table.names);
    for (int v = 0; v < graph->count; v++) {
        __builtin_prefetch(&whole->firsts[names[v]]);
        bit_for(&table, (uint32_t)names[v]);
    }
    for (int v = 0; v < graph->count; v++) {
        __builtin_prefetch(&whole->heads[whole->firsts[names[v]]]);
        __builtin_prefetch(&whole->heads[whole->ends[names[v]]]);
    }
    memset(graph->rows, 0, (size_t)graph->count * sizeof *graph->rows);
    for (int v = 0; v < graph->count; v++) {
        int32_t name = names[v];
        mark_bit(graph->rows[v], v);
        for (int32_t arc = whole->firsts[name]; arc < whole->ends[name]; arc++) {
            mark_bit(graph->rows[v], bit_for(&table, (uint32_t)whole->heads[arc]));
        }
    }
    for (int v = 0; v < graph->count && job->ties != NULL; v++) {
        add_ties(job, names[v], &table, graph->rows[v]);
    }
    graph->words = (table.used + 63) / 64;
}

/* The pairs of neighbours that elimination would join, less those in the latest clique. */
static inline uint32_t score_of(int vertex, int neighbours, int in_clique)
{
    return (uint32_t)(neighbours * (neighbours - 1) - in_clique * (in_clique - 1)) << 8 |
           (uint32_t)vertex;
}

VECTORISED static void eliminate_all(bit_graph *graph, const int32_t *names, int32_t *order)
{
    const int count = graph->count;
    const int words = graph->words;
    for (int v = 0; v < count; v++) {
        int size = 0;
        for (int w = 0; w < words; w++) {
            size += __builtin_popcountll(graph->rows[v][w]);
        }
        graph->scores[v] = score_of(v, size - 1, 0);
    }
    for (int k = 0; k < count; k++) {
        uint32_t lowest = UINT32_MAX;
        for (int v = 0; v < count; v++) {
            lowest = graph->scores[v] < lowest ? graph->scores[v] : lowest;
        }
        int pivot = (int)(lowest & 0xff);
        order[k] = names[pivot];
        graph->scores[pivot] = UINT32_MAX;
        uint64_t *clique = graph->rows[pivot];
        clique[pivot / 64] ^= 1ULL << pivot % 64;
        int clique_size = 0;
        for (int w = 0; w < words; w++) {
            clique_size += __builtin_popcountll(clique[w]);
        }
        for (int word = 0; word * 64 < count; word++) {
            for (uint64_t bits = clique[word]; bits != 0; bits &= bits - 1) {
                int v = word * 64 + __builtin_ctzll(bits);
                /* Later bits are the neighbours around the leaf, which have no rows. */
                if (v >= count) {
                    break;
                }
                uint64_t *row = graph->rows[v];
                int size = -1;
                for (int w = 0; w < words; w++) {
                    row[w] |= clique[w];
                    size += __builtin_popcountll(row[w]);
                }
                row[pivot / 64] ^= 1ULL << pivot % 64;
                graph->scores[v] = score_of(v, size - 1, clique_size - 1);
            }
        }
    }
}

void order_leaf(const dissection *job, const int32_t *names, int32_t count, int32_t first)
{
    bit_graph graph;
    graph.count = count;
    fill_rows(job, names, &graph);
    eliminate_all(&graph, names, &job->order[first]);
}

coppice_status order_by_degree(const dissection *job, const graph_piece *piece)
{
    const level *graph = piece_graph(piece);
    int32_t *order = &job->order[piece->first];
    /* Enough for a network with hubs, and then a small share of what its dense factor takes. */
    step_budget steps = {.allowed = 400 * ((double)graph->count + graph->arcs) +
                                    1e-5 * pow(graph->count, 3)};
    TRY(order_by_minimum_degree(graph, &steps, order));
    for (int32_t k = 0; k < graph->count; k++) {
        order[k] = piece->names[order[k]];
    }
    return COPPICE_OK;
}
