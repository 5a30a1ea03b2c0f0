/* The header is "vertices edges [format [weights per vertex]]". Then each vertex has a line, which
 * is blank if it has no neighbours. */
#include "formats/graph/metis.h"

#include "formats/text/fields.h"

#include <inttypes.h>

coppice_status read_metis_header(source *input, metis_header *header)
{
    *header = (metis_header){0};
    TRY(skip_titles(input));
    const char *cursor = input->line;
    int64_t format = 0;
    int64_t vertex_weights = 1;
    TRY(take_dimension(input, &cursor, "METIS header's number of vertices", &header->vertices));
    TRY(take_count(input, &cursor, "METIS header's number of edges", &header->edges));
    if (!at_line_end(cursor)) {
        TRY(take_count(input, &cursor, "METIS header's format", &format));
    }
    if (!at_line_end(cursor)) {
        TRY(take_count(input, &cursor, "number of weights per vertex", &vertex_weights));
    }
    TRY(expect_line_end(input, cursor, "a METIS header"));
    if (format > 111 || format / 10 % 10 > 1 || format % 10 > 1) {
        return MALFORMED(
            input, "the METIS header's format %" PRId64 " is not three digits of 0 or 1", format);
    }
    header->edge_weights = format % 10 == 1;
    header->vertex_fields = format / 100;
    if (format / 10 % 10 == 1) {
        header->vertex_fields += vertex_weights > 0 ? vertex_weights : 1;
    }
    return COPPICE_OK;
}

static coppice_status parse_vertex(const source *input, const metis_header *header,
                                   metis_tally *done, triplets *arcs)
{
    const char *cursor = input->line;
    for (int64_t i = 0; i < header->vertex_fields; i++) {
        int64_t unused = 0;
        TRY(take_count(input, &cursor, "vertex weight", &unused));
    }
    while (!at_line_end(cursor)) {
        int32_t neighbour = 0;
        double weight = 1;
        TRY(take_index(input, &cursor, "neighbour", header->vertices, &neighbour));
        if (header->edge_weights) {
            TRY(take_value(input, &cursor, &weight));
        }
        if (done->arcs++ >= 2 * header->edges) {
            return MALFORMED(input, "more than the %" PRId64 " edges that the header promises",
                             header->edges);
        }
        TRY(triplets_add(arcs, (int32_t)done->lines, neighbour, weight));
    }
    return COPPICE_OK;
}

coppice_status parse_metis_vertices(source *input, const metis_header *header, metis_tally *done,
                                    triplets *arcs)
{
    for (int64_t since = source_offset(input);;) {
        TRY(limit_idle_text(input, source_offset(input) - since));
        TRY(source_next_record_or_blank(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
        done->lines++;
        if (*skip_separators(input->line) == '\0') {
            continue;
        }
        if (done->lines > header->vertices) {
            return MALFORMED(input,
                             "more lines than the %" PRId64 " vertices that the header promises; "
                             "a blank line counts as a vertex without neighbours",
                             header->vertices);
        }
        int64_t before = done->arcs;
        TRY(parse_vertex(input, header, done, arcs));
        since = done->arcs > before ? source_offset(input) : since;
    }
}

/* Editors trim the blank lines of last vertices without neighbours; the count of edges tells that
 * from truncation. But a few bytes must not stand for millions of vertices. */
coppice_status check_metis_count(const source *input, const metis_header *header, metis_tally done)
{
    enum { MOST_TRIMMED_LINES = 1 << 16 };
    if (done.arcs != 2 * header->edges) {
        return MALFORMED(input,
                         "%sit lists %" PRId64 " neighbours, but %" PRId64 " edges need %" PRId64,
                         done.lines < header->vertices ? "the file is truncated: " : "", done.arcs,
                         header->edges, 2 * header->edges);
    }
    if (header->vertices - done.lines > MOST_TRIMMED_LINES) {
        return MALFORMED(input,
                         "the file is truncated: it has lines for %" PRId64 " of %" PRId64
                         " vertices; one without neighbours needs a blank line",
                         done.lines, header->vertices);
    }
    return COPPICE_OK;
}

coppice_status read_metis_graph(source *input, triplets *arcs)
{
    metis_header header;
    TRY(read_metis_header(input, &header));
    arcs->rows = arcs->columns = header.vertices;
    arcs->promised = 2 * header.edges;
    metis_tally done = {0};
    TRY(parse_metis_vertices(input, &header, &done, arcs));
    return check_metis_count(input, &header, done);
}
