/* METIS files as graphs, and telling them from edge lists, which are lines of numbers too. */
#include "formats/graph/file.h"

#include <stdlib.h>

static coppice_status parse_vertices(const graph_file *file, piece *part)
{
    metis_tally done = {part->found.records, part->found.arcs};
    coppice_status status = parse_metis_vertices(part->text, &file->metis, &done, &part->arcs);
    part->found.records = done.lines;
    part->found.arcs = done.arcs;
    return status;
}

static coppice_status check_edge_count(graph_file *file)
{
    return check_metis_count(&file->input, &file->metis,
                             (metis_tally){file->found.records, file->found.arcs});
}

coppice_status open_metis(graph_file *file)
{
    static const graph_syntax syntax = {
        .counts_lines = true, .parse = parse_vertices, .conclude = check_edge_count};
    TRY(read_metis_header(&file->input, &file->metis));
    file->syntax = &syntax;
    file->vertices = file->promised_records = file->metis.vertices;
    file->promised_arcs = 2 * file->metis.edges;
    file->has_weights = file->metis.edge_weights;
    file->is_undirected = false; /* it lists each edge at both ends */
    return COPPICE_OK;
}

/* The arcs among the first `vertices`, if each of them has its reverse; else -1. */
static int64_t mutual_arcs(const triplets *arcs, int64_t vertices)
{
    int64_t count = 0;
    uint64_t balance = 0;
    for (int64_t k = 0; k < arcs->count; k++) {
        uint64_t from = (uint64_t)arcs->row[k];
        uint64_t to = (uint64_t)arcs->column[k];
        if (arcs->column[k] <= vertices) {
            balance += spread_bits(from << 32 | to) - spread_bits(to << 32 | from) + (from == to);
            count++;
        }
    }
    return balance == 0 ? count : -1;
}

/* Read the head as METIS. Gives its mutual arcs, or -1 if it cannot be METIS. */
static int64_t try_head(const source *input)
{
    size_t length = source_head_length(input);
    length = input->exhausted ? length : whole_lines(source_head(input), length);
    source head = {0};
    triplets arcs = {.name = input->name};
    metis_header header;
    metis_tally done = {0};
    bool fits = source_copy_head(input, length, &head) == COPPICE_OK &&
                read_metis_header(&head, &header) == COPPICE_OK &&
                parse_metis_vertices(&head, &header, &done, &arcs) == COPPICE_OK &&
                (!input->exhausted || check_metis_count(&head, &header, done) == COPPICE_OK);
    int64_t mutual =
        fits ? mutual_arcs(&arcs, input->exhausted ? header.vertices : done.lines) : -1;
    triplets_release(&arcs);
    source_close(&head);
    return mutual;
}

/* Of the first rows, those that an edge list could not have; -1 if there is no second row. */
static int count_odd_rows(const source *input)
{
    source head = *input;
    table sheet = {&head, &arc_form, .top = allocate(SAMPLED_ROWS + 1, sizeof *sheet.top)};
    int odd = -1;
    if (sheet.top != NULL) {
        take_sample(&sheet, ' ');
        odd += sheet.end - sheet.top >= 2;
        for (const sampled_row *each = sheet.top; each < sheet.end && odd >= 0; each++) {
            odd += each->split.count < 2 || !is_usual(&sheet, each);
        }
    }
    free(sheet.top);
    return odd;
}

metis_looks metis_looks_of(const source *input)
{
    int64_t mutual = try_head(input);
    int odd = mutual >= 0 ? count_odd_rows(input) : -1;
    if (odd < 0) {
        return UNLIKE_METIS;
    }
    /* One odd row is more likely a bad line, unless arcs and their reverses say otherwise. */
    if (odd > (mutual > 0 ? 0 : 1) && (mutual > 0 || !input->exhausted)) {
        return LIKE_METIS;
    }
    return mutual > 0 ? LIKE_METIS_OR_EDGES : UNLIKE_METIS;
}
