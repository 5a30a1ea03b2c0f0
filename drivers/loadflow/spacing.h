/* How far apart the scenarios are, if their labels are times. It serves only to refuse a step that
 * is surely wrong, so it goes by the gap that most rows have: a change of the clocks, missing rows
 * and a stray label are exceptions, and prove nothing. Memory does not grow with the rows. */
#ifndef DRIVERS_LOADFLOW_SPACING_H
#define DRIVERS_LOADFLOW_SPACING_H

#include <stdbool.h>
#include <stdint.h>

enum { DATE_FORMS = 14, MOST_GAPS = 64 };

/* The labels, as read with one form of the date. Times are in seconds. */
typedef struct timeline {
    int64_t times;   /* labels that have the form */
    int64_t repeats; /* of the time before */
    double latest;
    bool has_clock; /* dates alone say nothing of how long a scenario lasts */
    int gap_count;
    struct {
        double length;
        int64_t count;
    } gaps[MOST_GAPS]; /* the first distinct ones */
} timeline;

/* Start it with zeros. 6/1/2026 has two readings, so all forms are followed side by side. */
typedef struct label_spacing {
    int64_t labels;
    timeline readings[DATE_FORMS];
} label_spacing;

void note_label(label_spacing *seen, const char *label);

/* The minutes that the labels show, if `minutes` cannot be right under any of the readings that
 * fit the most labels. Otherwise 0. */
double contradicting_step(const label_spacing *seen, double minutes);

#endif
