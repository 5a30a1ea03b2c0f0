#include "algorithms/direct/assembly.h"

#include "codelets/fronts/cut_piece.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

int list_pieces(const coppice_cholesky *plan, const front *of, int row, int column)
{
    int count = 0;
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        const int *first = child->first_overlap;
        for (const overlap *j = child->overlaps + first[column];
             j < child->overlaps + first[column + 1]; j++) {
            for (const overlap *i = row == column ? j : child->overlaps + first[row];
                 i < child->overlaps + first[row + 1]; i++) {
                tile source = tile_at(child, i->segment, j->segment);
                plan->pieces[count++] = (update_piece){
                    source.data,       i->rows,
                    j->rows,           child->packed != NULL ? 0 : tile_stride(source.rows),
                    child->updates,    child->map,
                    child->inverse_map};
            }
        }
    }
    return count;
}

bool is_cut_out(const coppice_cholesky *plan, const update_piece *piece, int owner)
{
    const coppice_context *context = plan->home.context;
    int source = coppice_block_owner(piece->source);
    return source != owner && (owner_is_local(context, source) || owner_is_local(context, owner)) &&
           cutting_bytes(piece) < coppice_block_bytes(piece->source) / 8 * 7;
}

static coppice_status make_room_for_assembly(coppice_cholesky *plan)
{
    int64_t pieces = 0;
    int64_t links = 0;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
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
        }
        pieces = larger(pieces, in_tile);
        links = larger(links, in_segment + of->owner_count);
    }
    plan->pieces = NEW(&plan->home.memory, update_piece, pieces);
    plan->links = NEW(&plan->home.memory, gather_link, links);
    return store_status(&plan->home);
}

/* Counts them, and describes them once the front has room. */
static int64_t list_cuttings(coppice_cholesky *plan, const front *of)
{
    int64_t count = 0;
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            const update_piece *end = plan->pieces + list_pieces(plan, of, i, j);
            for (const update_piece *piece = plan->pieces; piece < end; piece++) {
                if (!is_cut_out(plan, piece, tile_entry(of, i, j)->owner)) {
                    continue;
                }
                if (of->cuttings != NULL) {
                    of->cuttings[count] = block_create(
                        &plan->home, coppice_block_owner(piece->source), cutting_bytes(piece));
                }
                count++;
            }
        }
    }
    return count;
}

coppice_status plan_pieces(coppice_cholesky *plan)
{
    TRY(make_room_for_assembly(plan));
    for (front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->indices != NULL) {
            of->cuttings = NEW(&plan->home.memory, coppice_block *, list_cuttings(plan, of));
            list_cuttings(plan, of);
        }
    }
    return store_status(&plan->home);
}
