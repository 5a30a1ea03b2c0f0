/* Matrix files as graphs: an entry (i, j) is an arc from i to j. */
#include "formats/graph/file.h"
#include "formats/matrix/read.h"
#include "runtime/call.h"

static coppice_status parse_entries(const graph_file *file, piece *part)
{
    TRY(parse_market_entries(part->text, &file->market, &part->found.records, &part->arcs));
    const triplets *arcs = &part->arcs;
    part->found.arcs += arcs->count;
    for (int64_t k = 0; k < arcs->count && file->market.symmetry == SYMMETRY_SYMMETRIC; k++) {
        part->found.above_diagonal |= arcs->row[k] < arcs->column[k];
        part->found.below_diagonal |= arcs->row[k] > arcs->column[k];
    }
    return COPPICE_OK;
}

static coppice_status conclude_entries(graph_file *file)
{
    if (file->found.above_diagonal && file->found.below_diagonal) {
        log_warning(file->context,
                    "%s is symmetric but has entries in both triangles; each gives two arcs",
                    file->input.name);
    }
    return check_market_count(&file->input, &file->market, file->found.records);
}

static coppice_status adopt_shape(graph_file *file, int64_t rows, int64_t columns, bool symmetric)
{
    file->vertices = rows;
    file->is_undirected |= symmetric;
    return require_graph_shape(file->input.name, rows, columns);
}

/* The rarer kinds, whose lines do not stand alone, are read serially. */
coppice_status open_matrix(graph_file *file, triplets *arcs)
{
    static const graph_syntax syntax = {.parse = parse_entries, .conclude = conclude_entries};
    if (matrix_format_of(&file->input) > MATRIX_MARKET) {
        file->has_weights = true;
        TRY(read_matrix_file(&file->input, arcs, &(coppice_file_info){0}));
        return adopt_shape(file, arcs->rows, arcs->columns, arcs->storage != COPPICE_GENERAL);
    }
    const market_header *header = &file->market;
    TRY(read_market_header(&file->input, &file->market));
    TRY(adopt_shape(file, header->rows, header->columns, header->symmetry == SYMMETRY_SYMMETRIC));
    file->has_weights = !header->pattern || header->symmetry == SYMMETRY_SKEW;
    if (header->array || header->symmetry == SYMMETRY_SKEW) {
        return read_market_entries(&file->input, header, arcs);
    }
    file->promised_records = file->promised_arcs = header->records;
    file->syntax = &syntax;
    return COPPICE_OK;
}
