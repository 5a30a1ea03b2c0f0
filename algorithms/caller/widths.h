/* Inside the library, the type of a value is its *width*: the doubles in it. */
#ifndef ALGORITHMS_CALLER_WIDTHS_H
#define ALGORITHMS_CALLER_WIDTHS_H

#include <coppice/arrays.h>

static inline int width_of_scalar(coppice_scalar type)
{
    return type == COPPICE_COMPLEX ? 2 : 1;
}

static inline coppice_scalar scalar_of_width(int width)
{
    return width == 2 ? COPPICE_COMPLEX : COPPICE_REAL;
}

/* For a description that the library makes. A real one ends before its `scalar`, so that it may be
 * copied into a struct that does. */
#define STATED_SIZE(type, is_complex) ((is_complex) ? sizeof(type) : offsetof(type, scalar))

#endif
