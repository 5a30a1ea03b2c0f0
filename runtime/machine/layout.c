#include "runtime/machine/layout.h"

#include "runtime/machine/gpu_division.h"
#include "runtime/memory.h"
#include "runtime/status.h"

#include <hwloc/linux.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MASK_WORDS = 64 };

/* StarPU keeps its GPUs in arrays by their numbers. */
enum {
    REACHABLE_GPUS = STARPU_MAXCUDADEVS < MAX_VISIBLE_GPUS ? STARPU_MAXCUDADEVS : MAX_VISIBLE_GPUS
};

/* Of the program's OpenMP, if it has one. */
int omp_get_num_places(void) __attribute__((weak));
int omp_get_place_num_procs(int place) __attribute__((weak));
void omp_get_place_proc_ids(int place, int *cpus) __attribute__((weak));
void kmp_set_blocktime(int milliseconds) __attribute__((weak)); /* only in LLVM's and Intel's */

typedef struct binding {
    int rank;
    int spare_cores; /* that it would lend */
    bool has_gpu;
    unsigned long mask[MASK_WORDS];
} binding;

typedef struct neighbours {
    transport *ranks;
    int count; /* of ranks on this host */
    int index;
} neighbours;

/* The n-th core that has a CPU in `cpus`, or NULL. */
static hwloc_obj_t nth_core(hwloc_topology_t topology, hwloc_const_cpuset_t cpus, int n)
{
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    hwloc_obj_t core = NULL;
    do {
        core = hwloc_get_next_obj_covering_cpuset_by_depth(topology, cpus, depth, core);
    } while (core != NULL && n-- > 0);
    return core;
}

static int count_cores(hwloc_topology_t topology, hwloc_const_cpuset_t cpus)
{
    int count = 0;
    while (nth_core(topology, cpus, count) != NULL) {
        count++;
    }
    return count;
}

/* Under OMP_PROC_BIND, GCC's OpenMP leaves a program one core until its first parallel region.
 * LLVM's does not, and would bind the thread that asks. */
static void add_openmp_places(hwloc_cpuset_t bound)
{
    int cpus[MASK_WORDS * 64];
    bool binds_early = omp_get_num_places != NULL && kmp_set_blocktime == NULL;
    for (int place = 0; binds_early && place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        if (count <= MASK_WORDS * 64) {
            omp_get_place_proc_ids(place, cpus);
            for (int c = 0; c < count; c++) {
                hwloc_bitmap_set(bound, (unsigned)cpus[c]);
            }
        }
    }
}

static int small_number_in(const char *variable)
{
    const char *text = getenv(variable);
    long number = text != NULL ? strtol(text, NULL, 10) : 0;
    return number > 0 && number <= UINT16_MAX ? (int)number : 0;
}

/* The job's ranks on this host, as Open MPI, MPICH, Cray's PALS or Slurm tell it. */
static neighbours launched_here(void)
{
    static const char *const names[][2] = {
        {"OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
        {"MPI_LOCALNRANKS", "MPI_LOCALRANKID"},
        {"PALS_LOCAL_SIZE", "PALS_LOCAL_RANKID"},
        {"SLURM_STEP_TASKS_PER_NODE", "SLURM_LOCALID"}};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        int count = small_number_in(names[n][0]);
        if (count > 0) {
            return (neighbours){.count = count, .index = small_number_in(names[n][1]) % count};
        }
    }
    return (neighbours){.count = 1};
}

/* Ranks outside the context cannot be asked for their cores, so they are taken to be spread evenly.
 * Where some of them have ours too, we use our part of the count, on whichever cores are free. */
static void leave_room_for_other_ranks(hwloc_const_cpuset_t bound, int known, layout *share)
{
    int cores = count_cores(share->topology, bound);
    int all = share->host_cores > 0 ? share->host_cores : 1;
    int alike = (launched_here().count * cores + all - 1) / all;
    if (alike > known) {
        share->cores = cores > alike ? cores / alike : 1;
        share->owns_cores = false;
        hwloc_bitmap_copy(share->cpus, bound);
    }
}

/* Ranks that the launcher bound alike take consecutive parts of those cores. */
static void divide_cores(const neighbours *host, job_scope scope, binding *all,
                         hwloc_cpuset_t bound, layout *share)
{
    hwloc_topology_t topology = share->topology;
    if (hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) != 0 ||
        count_cores(topology, bound) == 0) {
        hwloc_bitmap_copy(bound, hwloc_topology_get_allowed_cpuset(topology));
    }
    add_openmp_places(bound);
    binding mine = {.rank = transport_rank(host->ranks, ALL_RANKS)};
    hwloc_bitmap_to_ulongs(bound, MASK_WORDS, mine.mask);
    transport_all_gather(host->ranks, HOST_RANKS, &mine, sizeof mine, all);
    share->host = all[0].rank;

    int before = 0;
    int alike = 1;
    unsigned long job_mask[MASK_WORDS] = {0};
    for (int r = 0; r < host->count; r++) {
        bool is_alike = r != host->index && memcmp(all[r].mask, mine.mask, sizeof mine.mask) == 0;
        alike += is_alike;
        before += is_alike && r < host->index;
        for (int w = 0; w < MASK_WORDS; w++) {
            job_mask[w] |= all[r].mask[w];
        }
    }
    int cores = count_cores(topology, bound);
    int first = before * cores / alike;
    int end = (before + 1) * cores / alike;
    share->cores = end > first ? end - first : 1;
    share->owns_cores = alike <= cores && scope != PART_OF_JOB;
    for (int c = first; c < first + share->cores; c++) {
        hwloc_bitmap_or(share->cpus, share->cpus, nth_core(topology, bound, c)->cpuset);
    }
    hwloc_bitmap_and(share->cpus, share->cpus, bound);
    share->host_cores = count_cores(topology, hwloc_topology_get_allowed_cpuset(topology));
    if (scope != WHOLE_JOB) {
        leave_room_for_other_ranks(bound, alike, share);
    }

    hwloc_bitmap_from_ulongs(bound, MASK_WORDS, job_mask);
    share->job_cores = count_cores(topology, bound);
    share->leaves_host_idle = scope == WHOLE_JOB && 2 * share->job_cores < share->host_cores;
}

/* Ranks outside the context are taken to see the same GPUs, and to keep to their part likewise. */
static void leave_gpus_to_other_ranks(int known, gpu_claim *claim)
{
    neighbours job = launched_here();
    int first = job.index * claim->visible / job.count;
    int end = (job.index + 1) * claim->visible / job.count;
    int count = end > first ? end - first : 1;
    if (job.count > known && claim->visible > 0 && claim->wanted <= count) {
        claim->first = first;
        claim->visible = count;
    }
}

static gpu_claim claim_gpus(int known, job_scope scope, layout *share, hwloc_cpuset_t near)
{
    const settings *chosen = &share->settings;
    gpu_claim claim = {.wanted = chosen->gpus,
                       .must_have_one = chosen->share_gpus || chosen->cpu_workers == 0,
                       .visible = chosen->gpus != 0 ? device_count() : 0};
    if (claim.visible > REACHABLE_GPUS) {
        share->gpus_out_of_reach = claim.visible - REACHABLE_GPUS;
        claim.visible = REACHABLE_GPUS;
    }
    if (scope != WHOLE_JOB) {
        leave_gpus_to_other_ranks(known, &claim);
    }
    for (int g = 0; g < claim.visible; g++) {
        device_description gpu = device_describe(claim.first + g);
        char path[128];
        snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/local_cpus", gpu.bus_id);
        claim.ids[g] = gpu.id;
        claim.is_near[g] = hwloc_linux_read_path_as_cpumask(path, near) == 0 &&
                           hwloc_bitmap_intersects(near, share->cpus);
    }
    return claim;
}

static void take_gpus(const neighbours *host, job_scope scope, gpu_claim *all, hwloc_cpuset_t work,
                      layout *share)
{
    gpu_claim mine = claim_gpus(host->count, scope, share, work);
    transport_all_gather(host->ranks, HOST_RANKS, &mine, sizeof mine, all);
    divide_gpus(all, host->count);
    for (int g = 0; g < mine.visible; g++) {
        if (all[host->index].is_taken[g]) {
            share->devices[share->gpu_count] = mine.first + g;
            share->sharers[share->gpu_count++] = gpu_takers(all, host->count, mine.ids[g]);
        }
    }
}

static void choose_lead(const neighbours *host, binding *all, layout *share)
{
    int workers = share->settings.cpu_workers;
    binding mine = {transport_rank(host->ranks, ALL_RANKS),
                    workers != UNSET && workers < share->cores ? workers : share->cores,
                    .has_gpu = share->gpu_count > 0};
    hwloc_bitmap_to_ulongs(share->cpus, MASK_WORDS, mine.mask);
    transport_all_gather(host->ranks, HOST_RANKS, &mine, sizeof mine, all);
    int lead = 0;
    for (int r = 1; r < host->count; r++) {
        lead = all[r].has_gpu && !all[lead].has_gpu ? r : lead;
    }
    share->lead = all[lead].rank;
    unsigned long lent[MASK_WORDS] = {0};
    int spare = 0;
    for (int r = 0; r < host->count && lead == host->index; r++) {
        spare += r != lead ? all[r].spare_cores : 0;
        for (int w = 0; w < MASK_WORDS && r != lead; w++) {
            lent[w] |= all[r].mask[w];
        }
    }
    /* Ranks may be bound to the same cores. */
    hwloc_bitmap_from_ulongs(share->lent_cpus, MASK_WORDS, lent);
    hwloc_bitmap_or(share->lent_cpus, share->lent_cpus, share->cpus);
    hwloc_bitmap_and(share->lent_cpus, share->lent_cpus,
                     hwloc_topology_get_allowed_cpuset(share->topology));
    int others = count_cores(share->topology, share->lent_cpus) - share->cores;
    share->lent_cores = spare < others ? spare : others;
}

coppice_status layout_divide_host(transport *ranks, job_scope scope, const settings *chosen,
                                  layout *share)
{
    neighbours host = {ranks, transport_size(ranks, HOST_RANKS), transport_rank(ranks, HOST_RANKS)};
    *share = (layout){
        .settings = *chosen, .cpus = hwloc_bitmap_alloc(), .lent_cpus = hwloc_bitmap_alloc()};
    arena memory = {0};
    binding *bindings = NEW(&memory, binding, host.count);
    gpu_claim *claims = NEW(&memory, gpu_claim, host.count);
    hwloc_cpuset_t work = hwloc_bitmap_alloc();
    coppice_status status = memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (work == NULL || share->cpus == NULL || share->lent_cpus == NULL ||
        hwloc_topology_init(&share->topology) != 0 || hwloc_topology_load(share->topology) != 0) {
        status = FAIL(COPPICE_RUNTIME_FAULT, "hwloc cannot describe this host");
    }
    coppice_status agreed = transport_agree(ranks, status);
    if (status == COPPICE_OK && agreed == COPPICE_OK) {
        divide_cores(&host, scope, bindings, work, share);
        take_gpus(&host, scope, claims, work, share);
        choose_lead(&host, bindings, share);
    } else {
        layout_free(share);
    }
    hwloc_bitmap_free(work);
    arena_release(&memory);
    return agreed;
}

void layout_free(layout *share)
{
    hwloc_bitmap_free(share->cpus);
    hwloc_bitmap_free(share->lent_cpus);
    if (share->topology != NULL) {
        hwloc_topology_destroy(share->topology);
    }
}

void layout_bind_thread(const layout *share, bool is_borrowed)
{
    /* Where binding is not allowed the thread only runs a little slower. */
    (void)hwloc_set_cpubind(share->topology, is_borrowed ? share->lent_cpus : share->cpus,
                            HWLOC_CPUBIND_THREAD);
}
