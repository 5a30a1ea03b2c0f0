/* Reading and unpacking the next round of pieces, beside the tasks that parse this one. It is a
 * task too: the calling thread would have to share a core with a worker. */
#ifndef FORMATS_GRAPH_FEED_H
#define FORMATS_GRAPH_FEED_H

#include "formats/graph/file.h"
#include "runtime/tasks/host_team.h"

typedef struct feed {
    graph_file *file;
    host_team reader;
    size_t piece_bytes;
    int capacity;
    source *texts; /* the round that was taken */
    source *ahead;
    int ahead_count;
    kept_failure failure; /* in the text after those ahead */
    arena memory;
} feed;

/* Start to read the first round, of up to `capacity` pieces. Close it even after a failure. */
coppice_status feed_open(feed *supply, graph_file *file, size_t piece_bytes, int capacity);
void feed_close(feed *supply);

/* Wait for the next round, make it `texts`, and start on the one after. `count` is 0 at the end of
 * the file, and only then may the caller use the file's `input`. */
coppice_status feed_take(feed *supply, int *count);

#endif
