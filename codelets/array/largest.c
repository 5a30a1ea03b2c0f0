#include "codelets/array/largest.h"

void keep_larger_magnitudes(void *into, const void *next, size_t bytes)
{
    double *largest = into;
    for (size_t i = 0; i < bytes / sizeof *largest; i++) {
        largest[i] = larger_magnitude(largest[i], ((const double *)next)[i]);
    }
}
