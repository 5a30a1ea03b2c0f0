#include "algorithms/paths/plan.h"

#include "codelets/integers.h"
#include "codelets/paths/floyd.h"
#include "codelets/paths/report.h"
#include "codelets/paths/search.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <inttypes.h>

enum {
    ARCS_OF_A_TASK = 100000, /* about a millisecond on a core */
    MOST_UNITS_OF_A_TASK = 64,
    SINGLES_OF_A_GPU = 16,
    /* The rows of a wave that wait for a receiver, which the host must pin. */
    MOST_STREAMED_BYTES = 256 << 20
};

/* Rows are dealt in units: of one source, a group, or a tile's height. */
typedef struct station {
    int owner;
    bool on_cores;
    int64_t batches; /* in a wave */
    int64_t units;   /* in a batch */
    row_range left;  /* its share of the units */
    bool is_helper;  /* its batches come once in WAVES_FOR_A_HELPER */
    workbench *benches;
} station;

typedef struct planner {
    path_query *query;
    coppice_context *context;
    bool is_floyd;
    bool in_rounds;
    bool takes_turns;
    bool is_staged; /* some rows reach the caller through blocks */
    int32_t unit_rows;
    int64_t units;
    int station_count;
    station *stations;
} planner;

label_table table_of(const path_query *query, const row_batch *batch)
{
    label_table table = query->table;
    table.rows = batch->padded_rows;
    return table;
}

static bool is_any_row_wanted(const path_query *query)
{
    bool is_wanted = false;
    for (int rank = 0; rank < coppice_context_ranks(query->work.context); rank++) {
        is_wanted |= query->wanted[rank].end > 0;
    }
    return is_wanted;
}

static bool is_written_in_place(const path_query *query)
{
    const coppice_path_rows *matrix = &query->matrix;
    return coppice_owner_count(query->work.context) == 1 &&
           matrix->count == query->given.source_count &&
           owner_reaches(query->work.context, 0, matrix->distances, matrix->memory) &&
           (!query->given.predecessors ||
            owner_reaches(query->work.context, 0, matrix->predecessors, matrix->memory));
}

typedef struct bench_sizes {
    int64_t cells, tree, search_work, totals, report_work, distances, predecessors;
} bench_sizes;

/* A size of 0 means no block, so those that a task takes even when they are empty get 8 bytes
 * more. */
static bench_sizes sizes_for(const planner *maker, int owner, int64_t units)
{
    const path_query *query = maker->query;
    label_table table = query->table;
    table.rows = (int32_t)(units * maker->unit_rows);
    int64_t rows = table.rows;
    int64_t tree_cells = query->given.predecessors ? rows * table.pitch : 0;
    int32_t targets = (int32_t)query->given.target_count;
    bool on_gpu = owner_at(maker->context, owner)->gpu >= 0;
    return (bench_sizes){
        .cells =
            maker->is_floyd ? strip_bytes(table) : label_bytes(table.rule) * rows * table.pitch,
        .tree = 8 * tree_cells,
        .search_work = maker->is_floyd || maker->in_rounds
                           ? 0
                           : search_work_bytes(&query->paths->whole, table, on_gpu),
        .totals = rows * (int64_t)sizeof(row_total),
        .report_work = 8 + (on_gpu ? rows * piece_count(targets) * (int64_t)sizeof(row_total) : 0),
        .distances = maker->is_staged ? 8 + 8 * rows * targets : 0,
        .predecessors = maker->is_staged ? 4 * tree_cells : 0};
}

static int64_t total_of(bench_sizes sizes)
{
    return sizes.cells + sizes.tree + sizes.search_work + sizes.totals + sizes.report_work +
           sizes.distances + sizes.predecessors;
}

/* The units of a wave that fit the query's memory at one station, but at least one. */
static int64_t units_that_fit(const planner *maker, int owner)
{
    const coppice_paths_query *given = &maker->query->given;
    bench_sizes unit = sizes_for(maker, owner, 1);
    int64_t units = given->work_bytes / WAVES_UNDER_WAY / total_of(unit);
    if (given->receiver != NULL) {
        units = smaller(units, MOST_STREAMED_BYTES / coppice_owner_count(maker->context) /
                                   larger(unit.distances + unit.predecessors, 1));
    }
    return larger(units, 1);
}

static double part_of_fastest(const coppice_context *context, int owner)
{
    double fastest = 0;
    for (int o = 0; o < coppice_owner_count(context); o++) {
        fastest = fmax(fastest, owner_at(context, o)->share_of_integers);
    }
    return owner_at(context, owner)->share_of_integers / fastest;
}

/* In cores. A search mostly waits for memory, so neither a GPU's speed with integers nor a core's
 * wide vectors count in full. */
static double worth_in_searches(const owner_info *gpu)
{
    return gpu->speed.integers / (5 * fmin(gpu->core.integers, TYPICAL_CORE.integers / 2));
}

/* Each wave waits for the slower of the two, so the cores must add more than usual. */
static bool shares_searches(const planner *maker, const owner_info *owner)
{
    return maker->query->table.lanes > 1 && owner->gpu >= 0 &&
           owner->cores_beside > 2 * LEAST_HELP * worth_in_searches(owner);
}

/* Of one batch. Cores are offered the strips of Floyd-Warshall only if many are ready at once. */
static int64_t useful_units(const planner *maker, const owner_info *gpu)
{
    if (!maker->is_floyd) {
        return maker->unit_rows == 1 ? SINGLES_OF_A_GPU : GROUPS_OF_A_GPU;
    }
    double strips = 2 * (gpu->cores_beside + gpu->speed.integers / gpu->core.integers);
    return divide_up(maker->units, is_helped_with_integers(gpu) ? llround(strips) : 1);
}

static coppice_status add_gpu(planner *maker, int owner)
{
    int64_t unit_bytes = total_of(sizes_for(maker, owner, 1));
    const coppice_paths *paths = maker->query->paths;
    int64_t graph_bytes = (int64_t)whole_bytes(paths) +
                          (paths->potentials != NULL ? coppice_block_bytes(paths->potentials) : 0);
    int64_t room = task_memory_limit(maker->context) - graph_bytes;
    if (unit_bytes > room) {
        return FAIL(COPPICE_OUT_OF_MEMORY,
                    "a search needs %" PRId64 " bytes on a GPU, whose budget gives a task %" PRId64,
                    unit_bytes + graph_bytes, task_memory_limit(maker->context));
    }
    int64_t useful = useful_units(maker, owner_at(maker->context, owner));
    int64_t units = smaller(smaller(useful, units_that_fit(maker, owner)),
                            smaller(room, BLOCK_LIMIT) / unit_bytes);
    units = larger(llround((double)units * part_of_fastest(maker->context, owner)), 1);
    maker->stations[maker->station_count++] = (station){owner, .batches = 1, .units = units};
    return COPPICE_OK;
}

static void add_cores(planner *maker, int owner, int batches, bool may_lengthen)
{
    const path_graph *whole = &maker->query->paths->whole;
    int64_t fit = units_that_fit(maker, owner);
    station added = {owner, true, smaller(batches, fit), .units = 1};
    if (may_lengthen) {
        int64_t units = ARCS_OF_A_TASK / ((int64_t)whole->arcs + whole->vertices);
        added.units = larger(smaller(smaller(units, MOST_UNITS_OF_A_TASK), fit / added.batches), 1);
    }
    maker->stations[maker->station_count++] = added;
}

/* Beside the GPU of the last station, whose batch shrinks to take as long as theirs. The two share
 * the memory of one station, and the cores join only if each gets a group. */
static void add_cores_beside(planner *maker, int owner)
{
    coppice_context *context = maker->context;
    const owner_info *where = owner_at(context, owner);
    station *gpu = &maker->stations[maker->station_count - 1];
    int gpus = owners_of_rank(context, where->rank);
    double worth = worth_in_searches(where);
    double fit = (double)units_that_fit(maker, owner) / gpus;
    double of_a_core =
        fmin(fmin(2, (double)gpu->units / worth), fit / (worth + where->cores_beside));
    if (of_a_core >= 1) {
        gpu->units = larger(llround(of_a_core * worth), 1);
        add_cores(maker, owner, (int)ceil(of_a_core * where->cores_beside), false);
    }
}

static bool has_cores_station(const planner *maker, int rank)
{
    bool has_one = false;
    for (const station *at = maker->stations; at < maker->stations + maker->station_count; at++) {
        has_one |= at->on_cores && owner_at(maker->context, at->owner)->rank == rank;
    }
    return has_one;
}

static int64_t units_of_a_wave(const planner *maker)
{
    int64_t units = 0;
    for (int s = 0; s < maker->station_count; s++) {
        units += maker->stations[s].batches * maker->stations[s].units;
    }
    return units;
}

/* The cores that have no station yet: beside a GPU, or with no share. */
static coppice_status add_helpers(planner *maker)
{
    coppice_context *context = maker->context;
    int *workers = NEW(&maker->query->work.memory, int, coppice_context_ranks(context));
    TRY(agree(context, store_status(&maker->query->work)));
    all_gather(context, &(int){cpu_worker_count()}, sizeof *workers, workers);
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        if (workers[rank] > 0 && !has_cores_station(maker, rank)) {
            add_cores(maker, first_owner_of(context, rank), workers[rank], false);
            maker->stations[maker->station_count - 1].is_helper = true;
        }
    }
    return COPPICE_OK;
}

static coppice_status find_stations(planner *maker)
{
    coppice_context *context = maker->context;
    maker->stations =
        NEW(&maker->query->work.memory, station, 2 * (int64_t)coppice_owner_count(context));
    TRY(agree(context, store_status(&maker->query->work)));
    if (maker->in_rounds) {
        int owner = maker->query->paths->graph->parts->owner;
        maker->stations[maker->station_count++] =
            (station){owner, owner_at(context, owner)->gpu < 0, .batches = 1, .units = 1};
        return COPPICE_OK;
    }
    for (int owner = 0; owner < coppice_owner_count(context); owner++) {
        const owner_info *where = owner_at(context, owner);
        if (where->gpu >= 0) {
            TRY(add_gpu(maker, owner));
        }
        if (shares_searches(maker, where)) {
            add_cores_beside(maker, owner);
        } else if (where->gpu < 0 && where->share > 0) {
            add_cores(maker, owner, 2 * where->workers, !maker->is_floyd);
        }
    }
    return COPPICE_OK;
}

/* Shares follow the stations' sizes, and shrink so that all waves and batches are about equal. */
static int64_t share_out(planner *maker)
{
    int64_t capacity = larger(units_of_a_wave(maker), 1);
    int64_t waves = divide_up(maker->units, capacity);
    int64_t before = 0;
    for (station *at = maker->stations; at < maker->stations + maker->station_count; at++) {
        at->left.first = divide_up(maker->units * before, capacity);
        before += at->batches * at->units;
        at->left.end = divide_up(maker->units * before, capacity);
        int64_t units = divide_up(at->left.end - at->left.first, waves);
        at->units = larger(divide_up(units, at->batches), 1);
        at->batches = divide_up(units, at->units);
    }
    return waves;
}

static coppice_block *block_if(store *work, int owner, int64_t bytes)
{
    return bytes > 0 ? block_create(work, owner, bytes) : NULL;
}

/* Floyd-Warshall keeps all its strips. If they do not fit a GPU, they go to its host. */
static double strips_on_host(const planner *maker, const station *at, int64_t waves)
{
    if (!maker->is_floyd || !owner_is_local(maker->context, at->owner)) {
        return 0;
    }
    double bytes = (double)sizes_for(maker, at->owner, at->units).cells * at->batches * waves;
    return bytes > 0.9 * (double)owner_at(maker->context, at->owner)->memory ? bytes : 0;
}

static coppice_status make_benches(planner *maker, int64_t waves)
{
    store *work = &maker->query->work;
    bool has_all_rows = coppice_context_rank(maker->context) == 0 && maker->query->given.receiver;
    double host_bytes = 0;
    for (station *at = maker->stations; at < maker->stations + maker->station_count; at++) {
        int64_t count = at->batches * (at->is_helper ? 1 : smaller(waves, WAVES_UNDER_WAY));
        bench_sizes sizes = sizes_for(maker, at->owner, at->units);
        host_bytes += strips_on_host(maker, at, waves);
        if (at->on_cores && owner_is_local(maker->context, at->owner)) {
            host_bytes += (double)total_of(sizes) * count;
        } else if (has_all_rows) {
            host_bytes += (double)(sizes.distances + sizes.predecessors) * count;
        }
        at->benches = NEW(&work->memory, workbench, count);
        for (int64_t b = 0; b < count && at->benches != NULL; b++) {
            at->benches[b] =
                (workbench){block_if(work, at->owner, maker->is_floyd ? 0 : sizes.cells),
                            block_if(work, at->owner, sizes.tree),
                            block_if(work, at->owner, sizes.search_work),
                            block_if(work, at->owner, sizes.totals),
                            block_if(work, at->owner, sizes.report_work),
                            block_if(work, at->owner, sizes.distances),
                            block_if(work, at->owner, sizes.predecessors)};
        }
    }
    TRY(agree(maker->context, store_status(work)));
    return require_memory(maker->context,
                          maker->is_floyd ? "Floyd-Warshall's matrix" : "the searches", host_bytes);
}

static void add_batches(const planner *maker, const station *at, int64_t wave, row_range *left,
                        path_plan *plan)
{
    const workbench *benches =
        at->benches + (at->is_helper ? 0 : wave % WAVES_UNDER_WAY * at->batches);
    for (int64_t b = 0; b < at->batches && left->first < left->end; b++) {
        int64_t first = left->first * maker->unit_rows;
        left->first = smaller(left->first + at->units, left->end);
        int64_t padded_end = left->first * maker->unit_rows;
        int64_t end = smaller(padded_end, maker->query->given.source_count);
        plan->batches[plan->batch_count++] =
            (row_batch){.first = (int32_t)first,
                        .rows = (int32_t)(end - first),
                        .padded_rows = (int32_t)((maker->is_floyd ? padded_end : end) - first),
                        .owner = at->owner,
                        .on_cores = at->on_cores,
                        .wave = wave,
                        .waves_under_way = at->is_helper ? WAVES_FOR_A_HELPER : WAVES_UNDER_WAY,
                        .bench = &benches[b]};
    }
}

/* Stations take turns, which evens out their work and gives a receiver its rows in order. For
 * matrices each has one range instead, so that ranks which want their share need no transfers. */
static coppice_status list_batches(planner *maker, path_plan *plan)
{
    path_query *query = maker->query;
    int64_t most = 0;
    for (int s = 0; s < maker->station_count; s++) {
        most += plan->waves * maker->stations[s].batches;
    }
    plan->batches = NEW(&query->work.memory, row_batch, most);
    TRY(agree(maker->context, store_status(&query->work)));
    row_range all = {0, maker->units};
    for (int64_t wave = 0; wave < plan->waves; wave++) {
        for (station *at = maker->stations; at < maker->stations + maker->station_count; at++) {
            if (!at->is_helper || (wave + 1) % WAVES_FOR_A_HELPER == 0) {
                add_batches(maker, at, wave, maker->takes_turns ? &all : &at->left, plan);
            }
        }
    }
    plan->waves = plan->batches[plan->batch_count - 1].wave + 1;
    return COPPICE_OK;
}

coppice_status plan_query(path_query *query, path_plan *plan)
{
    TRY(choose_method(query, &plan->method));
    TRY(plan->method.in_rounds ? COPPICE_OK : join_parts(query->paths));
    planner maker = {query,
                     query->work.context,
                     .is_floyd = plan->method.kind == COPPICE_PATHS_FLOYD_WARSHALL,
                     .in_rounds = plan->method.in_rounds,
                     .takes_turns = query->given.receiver != NULL || !is_any_row_wanted(query),
                     .is_staged = query->given.receiver != NULL ||
                                  (is_any_row_wanted(query) && !is_written_in_place(query))};
    query->table.lanes = plan->method.kind == COPPICE_PATHS_GROUPS ? LANES : 1;
    maker.unit_rows = maker.is_floyd ? TILE : query->table.lanes;
    maker.units = divide_up(query->given.source_count, maker.unit_rows);
    if (maker.is_floyd) {
        query->table.pitch = (int32_t)(maker.units * TILE);
    }
    /* The only owner may write in place, but the cores beside it cannot. */
    maker.is_staged |=
        shares_searches(&maker, owner_at(maker.context, 0)) && is_any_row_wanted(query);
    TRY(find_stations(&maker));
    plan->waves = share_out(&maker);
    if (plan->method.kind == COPPICE_PATHS_GROUPS && maker.takes_turns &&
        plan->waves > WAVES_FOR_A_HELPER) {
        TRY(add_helpers(&maker));
    }
    TRY(make_benches(&maker, plan->waves));
    return list_batches(&maker, plan);
}
