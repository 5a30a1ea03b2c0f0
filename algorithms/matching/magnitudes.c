/* These tasks have no CUDA form: the matching, which takes their results, is found on the host. */
#include "algorithms/matching/magnitudes.h"

#include "runtime/ranks/collective.h"
#include "runtime/status.h"

typedef struct value_reader {
    const fixed_pattern *of;
    open_values values;
    int32_t *levels; /* by local entry */
} value_reader;

static coppice_status take_logarithms(void *object, portion part)
{
    const value_reader *r = object;
    int guess = 0;
    int64_t width = r->of->shape.width;
    for (int64_t i = part.first; i < part.end; i++) {
        const int64_t *range = &r->of->offsets[width * i];
        for (int64_t e = range[0], at = width == 1 ? e : e / 4; e < range[1]; e += width) {
            double value = local_value(&r->values, e, &guess);
            r->levels[at++] =
                level_of(width == 1 ? value : hypot(value, local_value(&r->values, e + 1, &guess)));
        }
    }
    return COPPICE_OK;
}

/* A complex one counts once. */
static int64_t own_entries(const fixed_pattern *fixed)
{
    return fixed->offsets[fixed->local_rows] / fixed->shape.width / fixed->shape.width;
}

static coppice_status read_levels(const fixed_pattern *fixed, coppice_block *const *values,
                                  arena *memory, int32_t **levels)
{
    static const host_loop taking = HOST_LOOP("take logarithms", take_logarithms);
    coppice_context *context = fixed->home.context;
    int64_t rows = fixed->local_rows / fixed->shape.width;
    int64_t count = own_entries(fixed);
    if (values == NULL) {
        *levels = NEW(memory, int32_t, count);
        return memory->failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    }
    value_reader r = {fixed, .levels = NEW_UNSET(memory, int32_t, count)};
    coppice_status status = open_local_values(fixed, values, memory, &r.values);
    if (status == COPPICE_OK) {
        status = run_loop(context, &taking, &r, rows, loop_grain(context, rows, 4 * count));
    }
    close_local_values(&r.values);
    *levels = r.levels;
    return status;
}

typedef struct mirror {
    const whole_pattern *pattern;
    const int32_t *stored; /* levels; the result's own array if the patterns are one */
    magnitudes result;
} mirror;

static int32_t stored_level(const mirror *m, int32_t row, int32_t column)
{
    int64_t e = find_item(m->pattern->stored, row, column);
    return e != NO_SOURCE ? m->stored[e] : NO_LEVEL;
}

static coppice_status mirror_levels(void *object, portion part)
{
    const mirror *m = object;
    lists rows = m->result.rows;
    bool has_mirrors = m->pattern->is_unsymmetric;
    bool looks_up = has_mirrors || m->pattern->mirrors_may_differ;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        m->result.diagonal[i] = stored_level(m, i, i);
        for (int64_t e = rows.starts[i]; looks_up && e < rows.starts[i + 1]; e++) {
            int32_t j = rows.items[e];
            if (has_mirrors || j > i) {
                m->result.mirrored[e] = stored_level(m, j, i);
            }
            if ((has_mirrors || j <= i) && m->result.levels != m->stored) {
                m->result.levels[e] = stored_level(m, i, j);
            }
        }
    }
    return COPPICE_OK;
}

coppice_status gather_magnitudes(const fixed_pattern *fixed, coppice_block *const *values,
                                 const whole_pattern *pattern, arena *memory, magnitudes *result)
{
    static const host_loop mirroring = HOST_LOOP("mirror levels", mirror_levels);
    lists rows = pattern->symmetric;
    int32_t *own = NULL;
    parcels all;
    coppice_status status = read_levels(fixed, values, memory, &own);
    TRY(exchange_with_leads(rows.context, status, own, own_entries(fixed), sizeof *own, memory,
                            &all));
    *result = (magnitudes){rows,
                           rows.items == pattern->stored.items
                               ? all.elements
                               : NEW_UNSET(memory, int32_t, rows.starts[rows.count]),
                           .diagonal = NEW_UNSET(memory, int32_t, rows.count)};
    result->mirrored = pattern->is_unsymmetric ? NEW_UNSET(memory, int32_t, rows.starts[rows.count])
                                               : result->levels;
    mirror m = {pattern, all.elements, *result};
    return agree(rows.context, memory->failed ? COPPICE_OUT_OF_MEMORY
                                              : run_loop(rows.context, &mirroring, &m, rows.count,
                                                         grain_of_rows(rows)));
}

/* Between the largest level of one row and that of another, or the same of the columns. A diagonal
 * entry that leads its row or its column, as a penalty does, leaves the scaling no choice there. So
 * the two count only if it leads at most `most_led` of them. */
static int64_t span_of_lines(magnitudes a, int most_led)
{
    int64_t lowest[2] = {-NO_LEVEL, -NO_LEVEL};
    int64_t highest[2] = {NO_LEVEL, NO_LEVEL};
    for (int32_t i = 0; i < a.rows.count; i++) {
        int64_t largest[2] = {a.diagonal[i], a.diagonal[i]};
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            largest[0] = larger(largest[0], a.levels[e]);
            largest[1] = larger(largest[1], a.mirrored[e]);
        }
        int led = (largest[0] == a.diagonal[i]) + (largest[1] == a.diagonal[i]);
        for (int k = 0; k < 2 && led <= most_led && smaller(largest[0], largest[1]) > NO_LEVEL;
             k++) {
            lowest[k] = smaller(lowest[k], largest[k]);
            highest[k] = larger(highest[k], largest[k]);
        }
    }
    return larger(highest[0] - lowest[0], highest[1] - lowest[1]);
}

bool has_guide(magnitudes a, int64_t i)
{
    if (!is_symmetric(&a)) {
        return false;
    }
    for (int64_t e = a.rows.starts[i]; a.diagonal[i] == NO_LEVEL && e < a.rows.starts[i + 1]; e++) {
        if (a.levels[e] != NO_LEVEL && a.diagonal[a.rows.items[e]] == NO_LEVEL) {
            return false;
        }
    }
    return true;
}

static bool lacks_guides(magnitudes a)
{
    int32_t i = 0;
    while (i < a.rows.count && has_guide(a, i)) {
        i++;
    }
    return i < a.rows.count;
}

coppice_status measure_scales(magnitudes a, const double *scales, scale_measures *found)
{
    static const double WILD = 1e40;
    bool is_cut = false;
    double spread = 0;
    for (int plane = is_symmetric(&a); plane < 2; plane++) {
        double least = INFINITY;
        double most = 0;
        for (const double *end = scales + a.rows.count; scales < end; scales++) {
            least = *scales < least ? *scales : least;
            most = *scales > most ? *scales : most;
        }
        spread = fmax(spread, log(most) - log(least));
        is_cut |= fmax(most, 1 / least) >= magnitude_of(within_range(INT32_MAX));
    }
    /* Scales also grow without bound along a chain of like rows, but so smoothly that it does no
     * harm. */
    int64_t span = spread > log(WIDE_SPREAD) ? span_of_lines(a, 0) : 0;
    if (is_cut && (span > level_of(1e100) || span_of_lines(a, 2) > 2L * level_of(1e157))) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the matrix cannot be equilibrated in double precision: its rows or its "
                    "columns differ in size by over 1e100");
    }
    *found = (scale_measures){
        span > level_of(WIDE_SPREAD) ? spread : 0, spread > log(WILD) && span > level_of(WILD),
        spread > log(WIDE_SPREAD) && lacks_guides(a) && span_of_lines(a, 1) > level_of(WIDE_SPREAD),
        a.wants_fit};
    return COPPICE_OK;
}
