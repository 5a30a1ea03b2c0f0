/* Drawn files, whose arcs and order of names are known, in pieces of any size. */
#include "tests/graph_files/reading.h"
#include "tests/support/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

typedef struct text {
    char *bytes;
    size_t length;
    FILE *stream;
} text;

typedef struct drawn_file {
    text content, arcs, names;
    int64_t lines;
} drawn_file;

static void start_file(drawn_file *file)
{
    *file = (drawn_file){0};
    for (text **each = (text *[]){&file->content, &file->arcs, &file->names, NULL}; *each; each++) {
        (*each)->stream = open_memstream(&(*each)->bytes, &(*each)->length);
    }
}

static void end_file(drawn_file *file)
{
    for (text **each = (text *[]){&file->content, &file->arcs, &file->names, NULL}; *each; each++) {
        fclose((*each)->stream);
        free((*each)->bytes);
    }
}

/* Each vertex has one name, which ends in its number. */
static void name_vertex(int vertex, const char *alphabet, char *name)
{
    dice random = {(uint64_t)vertex};
    int length = draw_below(&random, 14);
    for (int i = 0; i < length; i++) {
        name[i] = alphabet[draw_below(&random, (int)strlen(alphabet))];
    }
    snprintf(name + length, (size_t)(LONGEST_NAME - length), "%d", vertex);
}

static void put_cell(drawn_file *file, dice *random, const char *name, const char *line_end)
{
    bool quoted =
        strpbrk(name, ",\n") != NULL || strchr(" #\"", *name) != NULL || draw_one_in(random, 4);
    fputs(draw_one_in(random, 8) ? " " : "", file->content.stream);
    fputs(quoted ? "\"" : "", file->content.stream);
    for (const char *c = name; *c != '\0'; c++) {
        file->lines += *c == '\n';
        fputs(*c == '\n'            ? line_end
              : *c == '"' && quoted ? "\"\""
                                    : (char[]){*c, '\0'},
              file->content.stream);
    }
    fputs(quoted ? "\"," : ",", file->content.stream);
}

static void note_name(drawn_file *file, bool *seen, int vertex, const char *name)
{
    if (!seen[vertex]) {
        fprintf(file->names.stream, "%s%s", ftell(file->names.stream) > 0 ? " " : "", name);
        seen[vertex] = true;
    }
}

static void draw_csv(drawn_file *file, dice *random, int vertices, int arcs)
{
    const char *line_end = (const char *[]){"\n", "\r\n", "\r"}[draw_below(random, 3)];
    bool *seen = job_allocate((size_t)vertices, sizeof *seen);
    fprintf(file->content.stream, "from,to,weight%s", line_end);
    file->lines = 1 + arcs;
    for (int k = 0; k < arcs; k++) {
        for (int end = 0; end < 2; end++) {
            int vertex = draw_below(random, vertices);
            char name[LONGEST_NAME];
            name_vertex(vertex, "abcdefgh ,\"\n#", name);
            note_name(file, seen, vertex, name);
            put_cell(file, random, name, line_end);
            fprintf(file->arcs.stream, "%s%s", end == 1 ? ">" : k > 0 ? " " : "", name);
        }
        fprintf(file->content.stream, "%d%s", k, line_end);
        fprintf(file->arcs.stream, ":%d", k);
        if (draw_one_in(random, 20)) {
            fprintf(file->content.stream, "%s%s", draw_one_in(random, 2) ? ",," : "# a, \"b",
                    line_end);
            file->lines++;
        }
    }
    free(seen);
}

static void draw_pairs(drawn_file *file, dice *random, int vertices, int pairs)
{
    static const char *const gaps[] = {" ", "\n", " \r\n\t", "  "};
    bool *seen = job_allocate((size_t)vertices, sizeof *seen);
    for (int k = 0; k < pairs; k++) {
        int ends[2] = {draw_below(random, vertices)};
        ends[1] = draw_one_in(random, 5) ? ends[0] : draw_below(random, vertices);
        char names[2][LONGEST_NAME];
        for (int end = 0; end < 2; end++) {
            name_vertex(ends[end], "ab,\"#", names[end]);
            note_name(file, seen, ends[end], names[end]);
            fprintf(file->content.stream, "%s%s", names[end], gaps[draw_below(random, 4)]);
        }
        if (ends[0] != ends[1]) {
            fprintf(file->arcs.stream, "%s%s>%s", ftell(file->arcs.stream) > 0 ? " " : "", names[0],
                    names[1]);
        }
    }
    free(seen);
}

static const char *save_drawn(drawn_file *file, const char *path)
{
    fflush(file->content.stream);
    return save_text(path, file->content.bytes);
}

static void expect_drawn(drawn_file *file, const char *path, size_t piece_bytes)
{
    reading got = read_graph_file(path, (coppice_graph_file_options){0}, piece_bytes);
    EXPECT(got.status == COPPICE_OK, "%s", got.message);
    fflush(file->arcs.stream);
    fflush(file->names.stream);
    expect_text(got.arc_list, file->arcs.bytes);
    expect_text(got.name_list, file->names.bytes);
    EXPECT(got.own_arcs <= got.arcs / job_ranks() + 1, "a rank holds more than its share");
    free_reading(&got);
}

static void any_pieces_give_the_serial_result(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        int arcs = 1 + draw_below(&random, 300);
        size_t piece_bytes = 1 + (size_t)draw_below(&random, 200);
        describe_case("seed %d: %d arcs in pieces of %zu", seed, arcs, piece_bytes);
        drawn_file file;
        start_file(&file);
        (seed % 3 != 0 ? draw_csv : draw_pairs)(&file, &random, 1 + draw_below(&random, 2 * arcs),
                                                arcs);
        const char *path = save_drawn(&file, seed % 3 != 0 ? "g.csv" : "g.tsort");
        expect_drawn(&file, path, 0);
        expect_drawn(&file, path, piece_bytes);
        end_file(&file);
    }
}

/* Several blocks of the source, tables of names that grow, and faults far from the start. */
static void a_large_file_keeps_its_order_and_lines(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    drawn_file file;
    start_file(&file);
    draw_csv(&file, &random, 50000, 80000);
    expect_drawn(&file, save_drawn(&file, "g.csv.gz"), 0);
    expect_drawn(&file, "g.csv.gz", 20000);

    fputs("x,y,NaN\n", file.content.stream);
    for (int k = 0; k < 20000; k++) {
        fputs("a later fault\n", file.content.stream);
    }
    reading got =
        read_graph_file(save_drawn(&file, "g.csv"), (coppice_graph_file_options){0}, 20000);
    EXPECT_STATUS(got.status, COPPICE_NOT_FINITE);
    EXPECT_NAMED(file.lines + 1);

    *strstr(file.content.bytes, "NaN") = '\0';
    got = read_graph_file(save_bytes("g.csv", file.content.bytes, file.content.length),
                          (coppice_graph_file_options){0}, 20000);
    EXPECT(strstr(got.message, "NUL") != NULL, "%s", got.message);
    EXPECT_NAMED(file.lines + 1);
    end_file(&file);
}

static void an_endless_quote_is_refused(void **state)
{
    (void)state;
    enum { LENGTH = 65 << 20 };
    static const char start[] = "from,to\na,b\n\"c";
    char *content = job_allocate(job_rank() == 0 ? LENGTH : sizeof start, 1);
    memset(content, '\n', job_rank() == 0 ? LENGTH : 0);
    memcpy(content, start, sizeof start - 1);
    reading got =
        read_graph_file(save_bytes("g", content, LENGTH), (coppice_graph_file_options){0}, 0);
    EXPECT(got.status == COPPICE_LIMIT_EXCEEDED && strstr(got.message, "line 3") != NULL, "%s",
           got.message);
    free(content);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(any_pieces_give_the_serial_result),
                                          cmocka_unit_test(a_large_file_keeps_its_order_and_lines),
                                          cmocka_unit_test(an_endless_quote_is_refused)};
const test_group random_tests = {"random", tests, COUNT_OF(tests), NULL};
