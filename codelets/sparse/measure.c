#include "codelets/sparse/measure.h"

int find_windows(const csr_arrays *a, int row_bits, int32_t first, int32_t end, int32_t *windows)
{
    uint32_t covered = 0;
    for (int found = 0; found <= window_count(row_bits); found++) {
        /* Covered columns wrap around to distances of 2^31 and more. */
        uint32_t nearest = UINT32_MAX;
        for (int32_t e = first; e < end; e++) {
            uint32_t distance = (uint32_t)column_at(a, e) - covered;
            nearest = distance < nearest ? distance : nearest;
        }
        if ((uint64_t)covered + nearest >= INT32_MAX) {
            return found;
        }
        if (found < window_count(row_bits)) {
            windows[found] = (int32_t)(covered + nearest);
        }
        covered += nearest + (1U << offset_bits(row_bits));
    }
    return MOST_WINDOWS + 1;
}

/* Returns whether there were any. */
static bool mark_halo(const conversion *plan, const csr_arrays *a, int32_t first, int32_t end,
                      uint32_t *marks)
{
    bool needs_halo = false;
    for (int32_t e = first; e < end && plan->mark_words > 0; e++) {
        int32_t column = (int32_t)column_at(a, e);
        if (is_in_halo(&plan->shape.columns, column)) {
            uint32_t bit = (uint32_t)(column - plan->first_marked);
            marks[bit / 32] |= 1U << bit % 32;
            needs_halo = true;
        }
    }
    return needs_halo;
}

static piece_counts measure_strip(const conversion *plan, const csr_arrays *a, int32_t strip,
                                  uint32_t *marks)
{
    const cmrs_shape *shape = &plan->shape;
    int32_t first = start_of_strip(shape, a, strip);
    int32_t end = start_of_strip(shape, a, strip + 1);
    bool needs_halo = mark_halo(plan, a, first, end, marks);
    if (end - first > shape->longest_whole) {
        return counts_of_split(shape, end - first);
    }
    if (shape->caches_halo) {
        return counts_of_whole(shape->row_bits, end - first, false, true);
    }
    int32_t windows[MOST_WINDOWS];
    bool is_narrow = narrow_is_smaller(shape->row_bits, end - first) &&
                     find_windows(a, shape->row_bits, first, end, windows) <= MOST_WINDOWS;
    return counts_of_whole(shape->row_bits, end - first, is_narrow, needs_halo);
}

static void measure_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const conversion plan = *(const conversion *)arguments;
    band_measures found = measures_in(&plan, data[0]);
    csr_arrays a = arrays_to_measure(&plan, data);
    for (int32_t w = 0; w < plan.mark_words; w++) {
        found.marks[w] = plan.shape.caches_halo ? popular_marks(&plan, data[2], w) : 0;
    }
    found.before_strip[0] = (piece_counts){0};
    for (int32_t s = 0; s < strip_count(&plan.shape); s++) {
        found.before_strip[s + 1] =
            sum_of_counts(found.before_strip[s], measure_strip(&plan, &a, s, found.marks));
    }
    found.marks_before[0] = 0;
    for (int32_t w = 0; w < plan.mark_words; w++) {
        found.marks_before[w + 1] = found.marks_before[w] + count_bits(found.marks[w]);
    }
    *(cmrs_shape *)data[1] = completed_shape(&plan, &found);
}

static const coppice_codelet measure_codelet = {"measure strips", measure_cpu,
                                                IF_CUDA(measure_cuda), .never_skipped = true};

void submit_measure(coppice_context *context, coppice_block *measures, coppice_block *completed,
                    const conversion *plan, const csr *given, coppice_block *counts)
{
    coppice_task work = {
        &measure_codelet,
        {{measures, COPPICE_WRITE}, {completed, COPPICE_WRITE}, {counts, COPPICE_READ}},
        COPPICE_ARGUMENTS(*plan),
        .cost = {.bytes = 12.0 * plan->shape.entries},
        .order = {.stays_at_owner = given->offsets == NULL}};
    /* A task's operands end at the first NULL, so the arrays move up if there are no counts. */
    work.operands[2 + (counts != NULL)] = (coppice_operand){given->offsets, COPPICE_READ};
    work.operands[3 + (counts != NULL)] = (coppice_operand){given->columns, COPPICE_READ};
    submit_task(context, &work);
}
