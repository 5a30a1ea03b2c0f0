/* Numbering names by their first appearance, in parallel and yet as a serial reader would.
 *
 * A round of consecutive pieces of text takes four steps, each of which may run for all pieces, or
 * all shards, at once:
 *   1. a piece lists its mentions of names, and groups them by the shard of their hash;
 *   2. a shard looks up its mentions, piece after piece, and so meets the first of each name first;
 *   3. a piece numbers the names that it mentions first, after those of the pieces before it;
 *   4. a piece turns its mentions into numbers. */
#ifndef FORMATS_GRAPH_NAMES_H
#define FORMATS_GRAPH_NAMES_H

#include "formats/graph/mentions.h"

#include <coppice/graph_io.h>

/* Step 2. A failure is kept for names_status. */
void look_up_mentions(coppice_names *names, int shard, mentions *list);
coppice_status names_status(const coppice_names *names);

/* Steps 3 and 4. */
void number_first_mentions(coppice_names *names, const mentions *list, int64_t vertices_before);
void resolve_mentions(const coppice_names *names, mentions *list);

/* NULL without memory. */
coppice_names *names_create(void);

/* After the last round: make room, and index each shard, for coppice_names_get. */
coppice_status names_start_index(coppice_names *names, int64_t vertices);
void index_shard(coppice_names *names, int shard);

/* The first vertex whose name is not UTF-8, or 0. */
int64_t first_misencoded_name(const coppice_names *names);

/* Or 0. */
int64_t vertex_named(const coppice_names *names, const char *name);

#endif
