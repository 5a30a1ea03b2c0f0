/* The independent checker of an order. It shares no code with either method. */
#include "codelets/chain/span.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"
#include "runtime/status.h"

#include <coppice/chain.h>

__extension__ typedef unsigned __int128 total;

/* In a long chain, products of up to this many matrices are compared with the recurrence. */
enum { SHORT_RUN = 24 };

/* A matrix or a product: the dimensions `first` to `last`. */
typedef struct operand_facts {
    total cost;
    int64_t first;
    int64_t split; /* 0 for a matrix */
    int64_t last;
    bool is_used;
} operand_facts;

typedef struct checker {
    int64_t matrices;
    const int64_t *d;
    operand_facts *operands;
    total *table;
} checker;

static total product(const checker *with, int64_t i, int64_t k, int64_t j)
{
    return (total)with->d[i] * (uint64_t)with->d[k] * (uint64_t)with->d[j];
}

/* The textbook's recurrence. Each cost is kept mirrored too, so that both operands run along rows.
 */
static coppice_status expect_cheapest(const checker *with, const operand_facts *run)
{
    int64_t n = run->last - run->first + 1;
    total *least = with->table;
    for (int64_t length = 1; length < n; length++) {
        for (int64_t i = 0, j = length; j < n; i++, j++) {
            total best = length == 1 ? 0 : ~(total)0;
            for (int64_t k = i + 1; k < j; k++) {
                total cost = least[i * n + k] + least[j * n + k] +
                             product(with, run->first + i, run->first + k, run->first + j);
                best = cost < best ? cost : best;
            }
            least[i * n + j] = least[j * n + i] = best;
        }
    }
    return least[n - 1] == run->cost
               ? COPPICE_OK
               : FAIL(COPPICE_CHECK_FAILED, "matrices %lld to %lld have a cheaper order",
                      (long long)run->first + 1, (long long)run->last);
}

/* (A B) C against A (B C), where `part` is either operand of `whole`. */
static coppice_status expect_no_better_rotation(const checker *with, const operand_facts *whole,
                                                const operand_facts *part)
{
    if (part->split == 0) {
        return COPPICE_OK;
    }
    int64_t outer = part->first == whole->first ? whole->last : whole->first;
    total now = product(with, part->first, part->split, part->last) +
                product(with, whole->first, whole->split, whole->last);
    total turned = product(with, part->split, whole->split, outer) +
                   product(with, whole->first, part->split, whole->last);
    return now <= turned ? COPPICE_OK
                         : FAIL(COPPICE_CHECK_FAILED, "matrices %lld to %lld have a cheaper order",
                                (long long)whole->first + 1, (long long)whole->last);
}

static coppice_status take_step(const checker *with, int64_t number, coppice_chain_step step)
{
    uint64_t known = (uint64_t)(with->matrices + number);
    if ((uint64_t)step.left >= known || (uint64_t)step.right >= known) {
        return FAIL(COPPICE_CHECK_FAILED, "step %lld has an operand that does not exist yet",
                    (long long)number);
    }
    operand_facts *parts[2] = {&with->operands[step.left], &with->operands[step.right]};
    if (parts[0]->is_used || parts[1]->is_used || parts[0]->last != parts[1]->first) {
        return FAIL(COPPICE_CHECK_FAILED, "the operands of step %lld are no unused neighbours",
                    (long long)number);
    }
    operand_facts *whole = &with->operands[known];
    *whole =
        (operand_facts){.first = parts[0]->first, .split = parts[0]->last, .last = parts[1]->last};
    whole->cost =
        parts[0]->cost + parts[1]->cost + product(with, whole->first, whole->split, whole->last);
    for (int side = 0; side < 2; side++) {
        parts[side]->is_used = true;
        TRY(expect_no_better_rotation(with, whole, parts[side]));
        if (whole->last - whole->first > SHORT_RUN &&
            parts[side]->last - parts[side]->first <= SHORT_RUN) {
            TRY(expect_cheapest(with, parts[side]));
        }
    }
    return COPPICE_OK;
}

static coppice_status check(const checker *with, const coppice_chain_step *steps, total claimed)
{
    for (int64_t m = 0; m < with->matrices; m++) {
        with->operands[m] = (operand_facts){.first = m, .last = m + 1};
    }
    for (int64_t s = 0; s + 1 < with->matrices; s++) {
        TRY(take_step(with, s, steps[s]));
    }
    const operand_facts *all = &with->operands[2 * with->matrices - 2];
    if (all->cost != claimed) {
        return FAIL(COPPICE_CHECK_FAILED, "the order costs %.17g, not %.17g", (double)all->cost,
                    (double)claimed);
    }
    return with->matrices <= COPPICE_CHAIN_PROVEN ? expect_cheapest(with, all) : COPPICE_OK;
}

coppice_status coppice_check_chain(int64_t matrices, const int64_t *dimensions,
                                   const coppice_chain_step *steps, const coppice_chain_cost *cost)
{
    if (matrices < 1 || dimensions == NULL || cost == NULL || (steps == NULL && matrices > 1)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the checker needs a chain, its steps and its cost");
    }
    if (matrices > MOST_MATRICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the chain is above the limit of %d matrices",
                    MOST_MATRICES);
    }
    TRY(require_host_memory("the check", 2.0 * (double)matrices * sizeof(operand_facts)));
    int64_t side = (matrices <= COPPICE_CHAIN_PROVEN ? matrices : SHORT_RUN) + 1;
    arena memory = {0};
    checker with = {matrices, dimensions, NEW(&memory, operand_facts, 2 * matrices - 1),
                    NEW(&memory, total, side * side)};
    coppice_status status = memory.failed
                                ? COPPICE_OUT_OF_MEMORY
                                : check(&with, steps, (total)cost->high << 64U | cost->low);
    arena_release(&memory);
    return status;
}
