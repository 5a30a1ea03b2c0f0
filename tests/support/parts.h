/* Small graphs in several parts. A program that uses this links libcore.la, with $(small_parts). */
#ifndef TESTS_SUPPORT_PARTS_H
#define TESTS_SUPPORT_PARTS_H

/* Graphs made from now on have parts of at most that many arcs, or of one bucket; 0 lifts that. All
 * ranks give the same. */
void limit_parts(int arcs);

#endif
