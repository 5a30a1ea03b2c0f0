#include "codelets/array/radix.cuh"

extern "C" {
#include "codelets/graph/deal.h"
}

constexpr int THREADS = 256;

// The reverses of loops go behind the last bucket.
static __global__ void list_slots(deal_arguments a, const arc_ends *arcs, radix_sort sorted)
{
    int32_t slot = blockIdx.x * THREADS + threadIdx.x;
    if (slot < a.slots) {
        arc_ends arc;
        bool is_kept = orient_slot(a.form.way, arcs, slot, &arc);
        sorted.keys[slot] = is_kept ? arc.from >> a.form.buckets.shift : a.form.buckets.count;
        sorted.values[slot] = slot;
    }
}

static __global__ void write_records(deal_arguments a, const arc_ends *arcs, const void *weights,
                                     const uint32_t *slots, int32_t *records)
{
    int32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < a.records) {
        arc_ends arc;
        orient_slot(a.form.way, arcs, slots[i], &arc);
        write_record(&a, records + int64_t{i} * record_words(&a.form), arc, slots[i], weights);
    }
}

// The radix sort is stable, so a bucket's records keep the order of their slots, as on a core.
void deal_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const deal_arguments *>(arguments);
    const arc_ends *arcs = arcs_in(data[1]);
    radix_sort sorted(data[3], a.slots);
    list_slots<<<blocks_for(a.slots, THREADS), THREADS, 0, stream_of(self)>>>(a, arcs, sorted);
    if (sorted.run(self, a.form.buckets.count)) {
        write_records<<<blocks_for(a.records, THREADS), THREADS, 0, stream_of(self)>>>(
            a, arcs, data[4], sorted.values, static_cast<int32_t *>(data[0]));
    }
}

static __global__ void place_records(place_arguments a, place_memory at)
{
    int32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < a.records) {
        place_record(&a, &at, i);
    }
}

void place_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const place_arguments *>(arguments);
    place_records<<<blocks_for(a.records, THREADS), THREADS, 0, stream_of(self)>>>(
        a, memory_of_place(&a, data));
}
