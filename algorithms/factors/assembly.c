#include "algorithms/factors/assembly.h"

#include "codelets/fronts/cut_piece.h"
#include "runtime/machine/owners.h"

/* The pieces of its children's updates that land in a tile. Returns their number. */
static int list_pieces(const factorisation *factors, const front *of, int row, int column)
{
    int count = 0;
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        const int *first = child->first_overlap;
        for (const overlap *j = child->overlaps + first[column];
             j < child->overlaps + first[column + 1]; j++) {
            for (const overlap *i = row == column ? j : child->overlaps + first[row];
                 i < child->overlaps + first[row + 1]; i++) {
                tile source = tile_at(factors, child, i->segment, j->segment);
                factors->pieces[count++] =
                    (update_piece){source.data,
                                   i->rows,
                                   j->rows,
                                   child->packed != NULL ? 0 : tile_stride(source.rows),
                                   child->updates,
                                   child->map,
                                   child->inverse_map,
                                   (int32_t)tile_size(child, i->segment, j->segment)};
            }
        }
    }
    return count;
}

/* Whether only the piece travels to a tile of `owner`, and this rank takes part. A front's cuttings
 * are for those pieces, by column of tiles and then by row. */
static bool is_cut_out(const factorisation *factors, const update_piece *piece, int owner)
{
    const coppice_context *context = factors->home.context;
    int source = coppice_block_owner(piece->source);
    return source != owner && (owner_is_local(context, source) || owner_is_local(context, owner)) &&
           cutting_bytes(piece, layout_of(factors)) < coppice_block_bytes(piece->source) / 8 * 7;
}

static coppice_status make_room_for_assembly(factorisation *factors)
{
    int64_t pieces = 0;
    int64_t links = 0;
    for (const front *of = factors->plan->fronts;
         of < factors->plan->fronts + factors->plan->front_count; of++) {
        int64_t in_tile = 0;
        int64_t in_segment = of->segments;
        for (const front *c = of->first_child; c != NULL && of->indices != NULL;
             c = c->next_sibling) {
            int64_t most = 0;
            for (int s = 0; s < of->segments; s++) {
                most = larger(most, c->first_overlap[s + 1] - c->first_overlap[s]);
            }
            in_tile += most * most;
            in_segment += most;
            links = larger(links, c->first_overlap[of->segments]);
        }
        pieces = larger(pieces, in_tile);
        links = larger(links, in_segment + of->owner_count);
    }
    factors->pieces = NEW(&factors->home.memory, update_piece, pieces);
    factors->links = NEW(&factors->home.memory, gather_link, links);
    return store_status(&factors->home);
}

/* Counts them, and describes them once the front has room. */
static int64_t list_cuttings(factorisation *factors, const front *of)
{
    int64_t count = 0;
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            const update_piece *end = factors->pieces + list_pieces(factors, of, i, j);
            for (const update_piece *piece = factors->pieces; piece < end; piece++) {
                if (!is_cut_out(factors, piece, tile_entry(of, i, j)->owner)) {
                    continue;
                }
                if (stored(factors, of)->cuttings != NULL) {
                    stored(factors, of)->cuttings[count] =
                        block_create(&factors->home, coppice_block_owner(piece->source),
                                     cutting_bytes(piece, layout_of(factors)));
                }
                count++;
            }
        }
    }
    return count;
}

coppice_status describe_assembly(factorisation *factors)
{
    TRY(make_room_for_assembly(factors));
    for (const front *of = factors->plan->fronts;
         of < factors->plan->fronts + factors->plan->front_count; of++) {
        if (of->indices != NULL) {
            stored(factors, of)->cuttings =
                NEW(&factors->home.memory, coppice_block *, list_cuttings(factors, of));
            list_cuttings(factors, of);
        }
    }
    return store_status(&factors->home);
}

/* Returns the next of the front's cuttings. */
static coppice_block **assemble_tile(const factorisation *factors, const front *of, int row,
                                     int column, coppice_block **cuttings)
{
    coppice_context *context = factors->home.context;
    const front_tile *target = tile_entry(of, row, column);
    coppice_order order = {of->priorities[column].assembly, .position = of->first_column};
    int count = list_pieces(factors, of, row, column);
    coppice_block **next = cuttings;
    for (update_piece *piece = factors->pieces; piece < factors->pieces + count; piece++) {
        if (is_cut_out(factors, piece, target->owner)) {
            *piece = submit_cut_piece(context, piece, layout_of(factors), *next++, order);
        }
    }
    tile_assembly assembly = {
        tile_at(factors, of, row, column), of->starts[row], of->starts[column], of->indices,
        values_of(factors, target),        target->entries, layout_of(factors)};
    submit_assemble_tile(context, &assembly, factors->pieces, count, order);
    for (; cuttings < next; cuttings++) {
        block_discard(*cuttings);
    }
    return next;
}

static void discard_update(const factorisation *factors, const front *of)
{
    for (int i = of->pivot_segments; i < of->segments; i++) {
        for (int j = of->pivot_segments; j <= i; j++) {
            block_discard(tile_at(factors, of, i, j).data);
        }
    }
}

void submit_assembly(const factorisation *factors, const front *of)
{
    coppice_block **cuttings = stored(factors, of)->cuttings;
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            cuttings = assemble_tile(factors, of, i, j, cuttings);
        }
    }
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        discard_update(factors, child);
    }
}
