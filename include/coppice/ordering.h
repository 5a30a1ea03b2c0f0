/* The orders in which a direct solver can eliminate the rows, to keep its factor sparse. */
#ifndef COPPICE_ORDERING_H
#define COPPICE_ORDERING_H

typedef enum coppice_ordering {
    COPPICE_ORDERING_AUTO = 0,
    COPPICE_ORDERING_METIS = 1,
    COPPICE_ORDERING_AMD = 2,
    COPPICE_ORDERING_NATURAL = 3,
    COPPICE_ORDERING_GIVEN = 4,
    COPPICE_ORDERING_DISSECTION = 5 /* our own, in parallel; the same on every layout */
} coppice_ordering;

#endif
