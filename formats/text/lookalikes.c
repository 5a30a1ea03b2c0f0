#include "formats/text/lookalikes.h"

#include "formats/growth.h"
#include "formats/text/source.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct folded_name {
    const char *text;
    int64_t k;
} folded_name;

/* Put the name's NFKC_Casefold form at `words`, as UTF-8, if they have room. Returns the number of
 * words that this takes, or 0 for a name that is passed over. */
static int64_t fold(const char *name, int32_t *words, int64_t room)
{
    if (strnlen(name, LONGEST_FOLDED + 1) > LONGEST_FOLDED) {
        return 0;
    }
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                      UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    int64_t length = utf8proc_decompose((const uint8_t *)name, 0, words, room, options);
    if (length >= 0 && length < room) {
        utf8proc_reencode(words, length, options);
    }
    return length < 0 ? 0 : length + 1;
}

const char *fold_name(const char *name, folding_room *room)
{
    const int64_t most = sizeof room->words / sizeof *room->words;
    int64_t taken = fold(name, room->words, most);
    return taken > 0 && taken <= most ? (const char *)room->words : name;
}

static bool has_several_letters(const char *text)
{
    int32_t letter = 0;
    return *text != '\0' && text[utf8proc_iterate((const uint8_t *)text, -1, &letter)] != '\0';
}

static int compare_folded(const void *first, const void *second)
{
    const folded_name *a = first;
    const folded_name *b = second;
    int order = strcmp(a->text, b->text);
    return order != 0 ? order : (a->k > b->k) - (a->k < b->k);
}

coppice_status find_lookalikes(const char *(*name)(const void *names, int64_t k), const void *names,
                               int64_t count, int64_t pair[2])
{
    pair[0] = pair[1] = -1;
    int64_t room = 0;
    for (int64_t k = 0; k < count; k++) {
        room += fold(name(names, k), NULL, 0);
    }
    folded_name *list = NULL; /* and after it, the texts */
    TRY(RESIZE(&list, count + room / (int64_t)(sizeof *list / sizeof(int32_t)) + 1));
    int32_t *words = (int32_t *)(list + count);
    int64_t listed = 0;
    for (int64_t k = 0, used = 0; k < count; k++) {
        int64_t taken = fold(name(names, k), words + used, room - used);
        if (taken > 0 && has_several_letters((const char *)(words + used))) {
            list[listed++] = (folded_name){(const char *)(words + used), k};
        }
        used += taken;
    }
    qsort(list, (size_t)listed, sizeof *list, compare_folded);
    for (int64_t first = 0, i = 1; i < listed; i++) {
        if (strcmp(list[first].text, list[i].text) != 0) {
            first = i;
        } else if ((pair[1] < 0 || list[i].k < pair[1]) &&
                   strcmp(name(names, list[first].k), name(names, list[i].k)) != 0) {
            pair[0] = list[first].k;
            pair[1] = list[i].k;
        }
    }
    free(list);
    return COPPICE_OK;
}

const char *lookalike_hint(const char *first, const char *second)
{
    for (; *first != '\0' && ascii_lower(*first) == ascii_lower(*second); first++) {
        second++;
    }
    return *first == *second ? ""
                             : "; they differ in a character outside ASCII, such as a no-break "
                               "space or an accent that is encoded in two ways";
}
