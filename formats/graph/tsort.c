/* The input of POSIX tsort: names in pairs, whatever the lines. A pair of one name declares it. */
#include "formats/graph/file.h"

#include <string.h>

static bool is_blank(char c)
{
    return (c == ' ') | (c == '\t') | (c == '\n');
}

static size_t whole_pairs(const graph_file *file, const char *text, size_t length)
{
    (void)file;
    while (length > 0 && !is_blank(text[length - 1])) {
        length--;
    }
    unsigned char edges = 0; /* of names; that at the very start is missed */
    for (size_t i = 1; i < length; i++) {
        edges += is_blank(text[i]) != is_blank(text[i - 1]);
    }
    if ((edges + 1) / 2 % 2 == 1) {
        while (is_blank(text[length - 1])) {
            length--;
        }
        while (length > 0 && !is_blank(text[length - 1])) {
            length--;
        }
    }
    return length;
}

/* Empty at the end of the text. */
static cell take_name(char **cursor)
{
    char *start = *cursor;
    while (is_blank(*start)) {
        start++;
    }
    char *end = start;
    while (!is_blank(*end) && *end != '\0') {
        end++;
    }
    *cursor = end;
    return (cell){.text = start, .length = (uint32_t)(end - start)};
}

static coppice_status parse_pairs(const graph_file *file, piece *part)
{
    (void)file;
    source *input = part->text;
    char *cursor = input->buffer;
    for (cell from; (from = take_name(&cursor)).length > 0;) {
        cell to = take_name(&cursor);
        if (to.length == 0) {
            input->line_number +=
                1 + count_line_ends(input->buffer, (size_t)(from.text - input->buffer));
            return MALFORMED(input, "the last name, \"%s\", has no partner; tsort takes pairs",
                             excerpt_of(from.text, from.length).text);
        }
        int32_t ends[2];
        TRY(add_mention(&part->names, from.text, from.length, &ends[FROM]));
        if (from.length != to.length || memcmp(from.text, to.text, to.length) != 0) {
            TRY(add_mention(&part->names, to.text, to.length, &ends[TO]));
            TRY(triplets_add(&part->arcs, ends[FROM], ends[TO], 1));
        }
    }
    part->found.arcs += part->arcs.count;
    return COPPICE_OK;
}

coppice_status open_tsort(graph_file *file)
{
    static const graph_syntax syntax = {
        .has_names = true, .whole_records = whole_pairs, .parse = parse_pairs};
    file->syntax = &syntax;
    return COPPICE_OK;
}
