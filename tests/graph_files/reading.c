#include "tests/graph_files/reading.h"

#include "formats/graph/read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void print_vertex(FILE *text, const coppice_names *names, int32_t vertex)
{
    if (names != NULL) {
        fputs(coppice_names_get(names, vertex), text);
    } else {
        fprintf(text, "%d", vertex);
    }
}

static void list_arcs(const coppice_sparse *share, const coppice_names *names, reading *result)
{
    size_t count = (size_t)share->entries;
    size_t bytes = 0;
    double *weights =
        job_gather(share->values, share->values != NULL ? count * sizeof(double) : 0, &bytes);
    int32_t *from = job_gather(share->row_index, count * sizeof(int32_t), &bytes);
    int32_t *to = job_gather(share->column_index, count * sizeof(int32_t), &bytes);
    result->arcs = (int64_t)(bytes / sizeof(int32_t));
    FILE *text = open_memstream(&result->arc_list, &bytes);
    for (int64_t k = 0; k < result->arcs && job_rank() == 0; k++) {
        fputs(k > 0 ? " " : "", text);
        print_vertex(text, names, from[k]);
        fputs(share->storage == COPPICE_GENERAL ? ">" : "-", text);
        print_vertex(text, names, to[k]);
        if (share->values != NULL) {
            fprintf(text, ":%.17g", weights[k]);
        }
    }
    fclose(text);
    free(from);
    free(to);
    free(weights);
}

static void list_names(const coppice_names *names, reading *result)
{
    size_t bytes = 0;
    FILE *text = open_memstream(&result->name_list, &bytes);
    for (int32_t vertex = 1; vertex <= result->vertices && job_rank() == 0; vertex++) {
        fputs(vertex > 1 ? " " : "", text);
        print_vertex(text, names, vertex);
    }
    fclose(text);
}

reading read_graph_file(const char *path, coppice_graph_file_options options, size_t piece_bytes)
{
    options.size = sizeof options;
    reading result = {.info.size = sizeof result.info};
    coppice_context *context = shared_context();
    coppice_sparse *share = NULL;
    coppice_names *names = NULL;
    int warnings = logged_warnings();
    result.status = piece_bytes > 0
                        ? read_graph_in_pieces(context, path, &options, piece_bytes, &share, &names,
                                               &result.info)
                        : coppice_read_graph(context, path, &options, &share, &names, &result.info);
    result.warnings = logged_warnings() - warnings;
    if (result.status != COPPICE_OK) {
        snprintf(result.message, sizeof result.message, "%s", coppice_last_message());
        EXPECT(share == NULL && names == NULL, "a failed read left a result");
        return result;
    }
    result.vertices = share->rows;
    result.own_arcs = share->entries;
    list_arcs(share, names, &result);
    list_names(names, &result);
    coppice_sparse_free(share);
    coppice_names_free(names);
    return result;
}

void free_reading(reading *result)
{
    free(result->arc_list);
    free(result->name_list);
}

const char *save_bytes(const char *path, const void *bytes, size_t length)
{
    if (job_rank() == 0) {
        gzFile file = gzopen(path, strstr(path, ".gz") != NULL ? "wb1" : "wbT");
        EXPECT(file != NULL && gzfwrite(bytes, 1, length, file) == length && gzclose(file) == Z_OK,
               "cannot write %s", path);
    }
    return path;
}

const char *save_text(const char *path, const char *text)
{
    return save_bytes(path, text, strlen(text));
}

void expect_text(const char *actual, const char *expected)
{
    if (job_rank() == 0) {
        size_t same = 0;
        while (actual[same] != '\0' && actual[same] == expected[same]) {
            same++;
        }
        size_t shown = same > 100 ? same - 100 : 0;
        EXPECT(actual[same] == expected[same], "got \"%.200s\", not \"%.200s\"", actual + shown,
               expected + shown);
    }
}
