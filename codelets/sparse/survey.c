#include "codelets/sparse/survey.h"

static unsigned long long higher(unsigned long long a, unsigned long long b)
{
    return a > b ? a : b;
}

static void survey_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const csr_arguments *given = arguments;
    const cmrs_shape *shape = &given->shape;
    csr_arrays a = arrays_among(&given->arrays, data + 1);
    band_survey found = {0};
    for (int32_t e = 0; e < shape->entries; e++) {
        found.highest_column = higher(found.highest_column, column_at(&a, e));
        found.lowest_column_inverted = higher(found.lowest_column_inverted, ~column_at(&a, e));
    }
    for (int32_t row = 0; row < shape->rows; row += ROWS_PER_SAMPLE) {
        found.following_rows += follows_row_before(shape, &a, row);
    }
    for (int32_t s = 0; s < strip_count(shape); s++) {
        unsigned long long longest = 0;
        unsigned long long entries = 0;
        for (int32_t r = 0; r < rows_of_strip(shape, s); r++) {
            int64_t start = offset_at(&a, (s << shape->row_bits) + r);
            int64_t end = offset_at(&a, (s << shape->row_bits) + r + 1);
            found.falling_offsets += end < start;
            longest = higher(longest, (uint64_t)end - (uint64_t)start);
            entries += (uint64_t)end - (uint64_t)start;
        }
        found.padded_entries +=
            entries > LONGEST_REGULAR_STRIP ? entries : longest << shape->row_bits;
        found.longest_strip = higher(found.longest_strip, entries);
    }
    *(band_survey *)data[0] = found;
}

static const coppice_codelet survey_codelet = {"survey rows", survey_cpu, IF_CUDA(survey_band_cuda),
                                               .never_skipped = true};

void submit_survey_band(coppice_context *context, coppice_block *survey, const cmrs_shape *shape,
                        const csr *given)
{
    csr_arguments arguments = {*shape, given->arrays};
    submit_task(context,
                &(coppice_task){&survey_codelet,
                                {{survey, COPPICE_WRITE},
                                 {given->offsets, COPPICE_READ},
                                 {given->columns, COPPICE_READ}},
                                COPPICE_ARGUMENTS(arguments),
                                .cost = {.bytes = 4.0 * shape->entries + 4.0 * shape->rows},
                                .order = {.stays_at_owner = given->offsets == NULL}});
}
