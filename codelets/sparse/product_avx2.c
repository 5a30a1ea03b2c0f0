/* The sums of a piece in two passes: one unpacks eight words at a time, and one walks along the
 * rows. Neither uses the gather instruction, which microcode slows on many processors. */
#include "codelets/sparse/product.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#define WITH_AVX2 __attribute__((target("avx2,fma,bmi,bmi2")))
#define INLINED __attribute__((always_inline)) inline

/* In entries. A core has too few misses in flight to fill its share of the memory bus unaided. */
enum { PREFETCH_DISTANCE = 512 };

typedef struct unpacked {
    const double *x[LONGEST_PIECE + 8];
    uint8_t row_ends[LONGEST_PIECE / 8 + 8]; /* a bit just past each row */
} unpacked;

typedef struct word_decoder {
    __m128i row_shift;
    __m128i window_shift;
    __m256i column_mask;
    __m256i low_windows;
    __m256i high_windows;
} word_decoder;

WITH_AVX2 static INLINED word_decoder decoder_for(const void *units, int row_bits, bool is_narrow)
{
    if (!is_narrow) {
        return (word_decoder){.row_shift = _mm_cvtsi32_si128(32 - row_bits),
                              .column_mask = _mm256_set1_epi32((int)(UINT32_MAX >> row_bits))};
    }
    const __m256i *windows = units;
    return (word_decoder){
        _mm_cvtsi32_si128(16 - row_bits), _mm_cvtsi32_si128(offset_bits(row_bits)),
        _mm256_set1_epi32((1 << offset_bits(row_bits)) - 1), _mm256_loadu_si256(windows),
        _mm256_loadu_si256(windows + (window_count(row_bits) > 8))};
}

WITH_AVX2 static INLINED __m256i columns_in(__m256i words, const word_decoder *how, bool is_narrow)
{
    __m256i low_bits = _mm256_and_si256(words, how->column_mask);
    if (!is_narrow) {
        return low_bits;
    }
    __m256i window = _mm256_srl_epi32(words, how->window_shift);
    __m256 first = _mm256_blendv_ps(
        _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(how->low_windows, window)),
        _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(how->high_windows, window)),
        _mm256_castsi256_ps(_mm256_slli_epi32(window, 28)));
    return _mm256_add_epi32(_mm256_castps_si256(first), low_bits);
}

/* element_of_x of four columns. */
WITH_AVX2 static INLINED __m256i addresses_in_x(const multiplier *with, __m128i local,
                                                bool has_halo)
{
    const column_numbering *columns = &with->shape.columns;
    __m256i place = _mm256_cvtepu32_epi64(local);
    __m256i start = _mm256_set1_epi64x((intptr_t)with->x - 8L * columns->halo_below);
    if (has_halo) {
        int64_t own_end = (int64_t)columns->halo_below + columns->own_count;
        start =
            _mm256_blendv_epi8(start, _mm256_set1_epi64x((intptr_t)with->halo),
                               _mm256_cmpgt_epi64(_mm256_set1_epi64x(columns->halo_below), place));
        start = _mm256_blendv_epi8(
            start, _mm256_set1_epi64x((intptr_t)with->halo - 8L * columns->own_count),
            _mm256_cmpgt_epi64(place, _mm256_set1_epi64x(own_end - 1)));
    }
    return _mm256_add_epi64(start, _mm256_slli_epi64(place, 3));
}

/* What it makes of the words past the piece's end is never used. */
WITH_AVX2 static INLINED void unpack(const multiplier *with, strip_piece of,
                                     unpacked *restrict into, bool is_narrow, bool has_halo)
{
    int row_bits = with->shape.row_bits;
    const char *units = units_of(&with->pattern, of);
    const word_decoder how = decoder_for(units, row_bits, is_narrow);
    const char *next = is_narrow ? units + 4L * window_count(row_bits) : units;
    __m256i rotated =
        _mm256_set1_epi32(row_in(word_at(units, row_bits, is_narrow, 0), row_bits, is_narrow));
    for (int32_t e = 0; e < of.entries; e += 8, next += is_narrow ? 16 : 32) {
        __builtin_prefetch(next + 4L * PREFETCH_DISTANCE);
        __m256i words = is_narrow ? _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)next))
                                  : _mm256_loadu_si256((const __m256i *)next);
        __m256i columns = columns_in(words, &how, is_narrow);
        _mm256_storeu_si256((__m256i *)(into->x + e),
                            addresses_in_x(with, _mm256_castsi256_si128(columns), has_halo));
        _mm256_storeu_si256((__m256i *)(into->x + e + 4),
                            addresses_in_x(with, _mm256_extracti128_si256(columns, 1), has_halo));
        __m256i rows = _mm256_srl_epi32(words, how.row_shift);
        __m256i last = rotated;
        rotated = _mm256_permutevar8x32_epi32(rows, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        into->row_ends[e / 8] = (uint8_t)_mm256_movemask_ps(
            _mm256_castsi256_ps(_mm256_cmpgt_epi32(rows, _mm256_blend_epi32(rotated, last, 1))));
    }
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): it does not see that vector stores fill x. */
WITH_AVX2 static INLINED double sum_of_row(const double *values, const double *const *x,
                                           int64_t first, int64_t end)
{
    __m256d sums = _mm256_setzero_pd();
    int64_t e = first;
    for (; e + 4 <= end; e += 4) {
        __builtin_prefetch(values + e + PREFETCH_DISTANCE);
        sums = _mm256_fmadd_pd(_mm256_loadu_pd(values + e),
                               _mm256_setr_pd(*x[e], *x[e + 1], *x[e + 2], *x[e + 3]), sums);
    }
    __m128d pair = _mm_add_pd(_mm256_castpd256_pd128(sums), _mm256_extractf128_pd(sums, 1));
    if (e + 2 <= end) {
        __builtin_prefetch(values + e + PREFETCH_DISTANCE);
        pair = _mm_fmadd_pd(_mm_loadu_pd(values + e), _mm_setr_pd(*x[e], *x[e + 1]), pair);
        e += 2;
    }
    return e < end ? pair[0] + pair[1] + values[e] * *x[e] : pair[0] + pair[1];
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

WITH_AVX2 static INLINED void sum_words(const multiplier *with, strip_piece of,
                                        double *restrict sums, bool is_narrow)
{
    unpacked entries;
    if (with->halo != NULL) {
        unpack(with, of, &entries, is_narrow, true);
    } else {
        unpack(with, of, &entries, is_narrow, false);
    }
    int row_bits = with->shape.row_bits;
    const void *units = units_of(&with->pattern, of);
    const double *values = with->values + of.first_entry;
    int32_t first = 0;
    for (int32_t base = 0; base <= of.entries; base += 64) {
        uint64_t ends = 0;
        memcpy(&ends, entries.row_ends + base / 8, sizeof ends);
        if (of.entries - base < 64) {
            uint64_t last = (uint64_t)1 << (of.entries - base);
            ends = (ends & (last - 1)) | last;
        }
        for (; ends != 0; ends &= ends - 1) {
            int32_t end = base + __builtin_ctzll(ends);
            sums[row_in(word_at(units, row_bits, is_narrow, first), row_bits, is_narrow)] =
                sum_of_row(values, entries.x, first, end);
            first = end;
        }
    }
}

WITH_AVX2 static void sum_piece_avx2(const multiplier *with, strip_piece of, double *sums)
{
    if (of.is_narrow) {
        sum_words(with, of, sums, true);
    } else {
        sum_words(with, of, sums, false);
    }
}

piece_summer *fastest_summer(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                   __builtin_cpu_supports("bmi2")
               ? sum_piece_avx2
               : sum_piece;
}

#else

piece_summer *fastest_summer(void)
{
    return sum_piece;
}

#endif
