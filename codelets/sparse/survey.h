/* The first step from CSR to CMRS: the statistics from which a band's layout is chosen. */
#ifndef CODELETS_SPARSE_SURVEY_H
#define CODELETS_SPARSE_SURVEY_H

#include "codelets/sparse/csr.h"

enum { ROWS_PER_SAMPLE = 61 };

/* Unsigned, and all gathered by maximum or by sum from zero. */
typedef struct band_survey {
    unsigned long long highest_column; /* one below the first wraps around to a high number */
    unsigned long long lowest_column_inverted; /* so that it too is a maximum */
    unsigned long long falling_offsets;
    unsigned long long longest_strip;
    unsigned long long following_rows; /* among those that are sampled */
    /* Were all rows as long as the longest of their strip, but in strips that must be split. */
    unsigned long long padded_entries;
} band_survey;

/* For strips as high as `shape` says. The arrays may hold anything. */
void submit_survey_band(coppice_context *context, coppice_block *survey, const cmrs_shape *shape,
                        const csr *given);

/* Whether a row reads x close to where the row before does, judged by an entry off the middle. */
ON_HOST_AND_DEVICE static inline bool follows_row_before(const cmrs_shape *shape,
                                                         const csr_arrays *a, int32_t row)
{
    int64_t before = offset_at(a, row > 0 ? row - 1 : 0);
    int64_t start = offset_at(a, row);
    int64_t end = offset_at(a, row + 1);
    if (before < 0 || start <= before || end <= start || end > shape->entries) {
        return false;
    }
    uint64_t step = (uint64_t)column_at(a, (int32_t)(start + (end - start) / 4)) -
                    (uint64_t)column_at(a, (int32_t)(before + (start - before) / 4));
    /* Within 16 columns either way; a step back wraps around. */
    return step + 16 <= 32;
}

coppice_task_function survey_band_cuda;

#endif
