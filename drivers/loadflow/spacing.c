#include "drivers/loadflow/spacing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

/* A form is given up once it has missed this many more labels than it has fitted. */
enum { MOST_MISSES = 100 };

/* The first is a bare clock time. */
static const char *const date_forms[DATE_FORMS] = {
    "",         "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d",   "%d.%m.%Y",  "%d/%m/%Y",
    "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%m/%d"};

/* What is left of the text, or NULL. strptime knows no hour 24. */
static const char *read_clock(const char *text, double *seconds, bool *has_seconds)
{
    static const char *const forms[] = {"%I:%M:%S %p", "%I:%M %p", "%I %p", "24:%M:%S",
                                        "24:%M",       "%H:%M:%S", "%H:%M"};
    for (size_t f = 0; f < sizeof forms / sizeof *forms; f++) {
        struct tm clock = {.tm_hour = 24};
        char *rest = strptime(text, forms[f], &clock);
        if (rest != NULL) {
            *has_seconds = strchr(forms[f], 'S') != NULL;
            *seconds = clock.tm_hour * HOUR + clock.tm_min * MINUTE + clock.tm_sec +
                       (*has_seconds && *rest == '.' ? fmin(strtod(rest, &rest), 1) : 0);
            return rest;
        }
    }
    return NULL;
}

/* Text after the time, such as a zone's name, is passed over. NaN if the label has another form. */
static double read_time(const char *label, const char *date_form, bool *has_clock)
{
    struct tm date = {.tm_year = 100, .tm_mday = 1};
    const char *rest = strptime(label, date_form, &date);
    if (rest == NULL || *rest == '\0') {
        /* Some programs write midnight as the date alone. */
        return rest != NULL && *date_form != '\0' ? (double)timegm(&date) : NAN;
    }
    double seconds = 0;
    bool has_seconds = false;
    rest = read_clock(rest + strspn(rest, " T_,"), &seconds, &has_seconds);
    if (rest == NULL) {
        return NAN;
    }
    *has_clock = true;
    struct tm zone = {0};
    const char *end = strptime(rest, " %z", &zone);
    /* 00:00-00:15 is an interval. */
    bool has_offset = end != NULL && *end == '\0' && (has_seconds || zone.tm_gmtoff > 0);
    return (double)timegm(&date) + seconds - (has_offset ? (double)zone.tm_gmtoff : 0);
}

/* Loggers are late by a second or two, and a step of 20 seconds is given as 0.33. */
static bool is_about(double seconds, double wanted)
{
    return fabs(seconds - wanted) <= 0.0125 * wanted;
}

static void note_gap(timeline *line, double length)
{
    int g = 0;
    while (g < line->gap_count && !is_about(length, line->gaps[g].length)) {
        g++;
    }
    if (g == line->gap_count && g < MOST_GAPS) {
        line->gaps[line->gap_count++].length = length;
    }
    if (g < MOST_GAPS) {
        line->gaps[g].count++;
    }
}

void note_label(label_spacing *seen, const char *label)
{
    for (int form = 0; form < DATE_FORMS; form++) {
        timeline *line = &seen->readings[form];
        double time = seen->labels - line->times <= line->times + MOST_MISSES
                          ? read_time(label, date_forms[form], &line->has_clock)
                          : NAN;
        if (isnan(time)) {
            continue;
        }
        /* Rows may descend, and a bare clock passes midnight. */
        double gap = fabs(form == 0 ? remainder(time - line->latest, DAY) : time - line->latest);
        if (line->times > 0 && gap > 0) {
            note_gap(line, gap);
        }
        line->repeats += line->times++ > 0 && gap == 0;
        line->latest = time;
    }
    seen->labels++;
}

/* Whether some rows lie a step off the grid of the usual gap, as when most are missing, or the file
 * is sorted by something else first. */
static bool has_finer_grid(const timeline *line, double usual, double step)
{
    for (int g = 0; g < line->gap_count; g++) {
        if (is_about(fabs(remainder(line->gaps[g].length, usual)), step) ||
            is_about(line->gaps[g].length, step)) {
            return true;
        }
    }
    return false;
}

static double contradicting_gap(const timeline *line, int64_t pairs, double step)
{
    for (int g = 0; g < line->gap_count && line->has_clock; g++) {
        double usual = line->gaps[g].length;
        int64_t count = line->gaps[g].count;
        /* Repeats count twice against it, as the labels may be coarser than the rows. Months
         * differ in length, so gaps of over a day are not judged. */
        if (2 * count > pairs + line->repeats && usual <= DAY && !is_about(usual, step)) {
            /* A lone gap may be missing rows, or the hour by which the clocks go back. */
            bool is_wrong = usual < step ? count > 1 || !is_about(usual, fabs(step - HOUR))
                                         : count > 1 && !has_finer_grid(line, usual, step);
            return is_wrong ? usual : 0;
        }
    }
    return 0;
}

double contradicting_step(const label_spacing *seen, double minutes)
{
    int64_t most = 0;
    for (int form = 0; form < DATE_FORMS; form++) {
        most = seen->readings[form].times > most ? seen->readings[form].times : most;
    }
    double shown = INFINITY;
    for (int form = 0; form < DATE_FORMS; form++) {
        const timeline *line = &seen->readings[form];
        if (line->times == most) {
            shown =
                fmin(shown, contradicting_gap(line, seen->labels - 1, minutes * MINUTE) / MINUTE);
        }
    }
    return is_about(shown, round(shown)) ? round(shown) : shown;
}
