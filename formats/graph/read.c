#include "formats/graph/read.h"

#include "formats/graph/rounds.h"
#include "formats/graph/shares.h"
#include "runtime/ranks/collective.h"

#include <stdio.h>
#include <stdlib.h>

/* A piece and what is parsed from it stay in a core's cache. */
enum { PIECE_BYTES = 256 << 10 };

/* What rank 0 tells the others after each round. */
typedef struct bulletin {
    int64_t vertices, arcs;
    bool is_last, has_names, is_pattern, is_undirected;
    coppice_graph_file_info info;
} bulletin;

typedef struct graph_reader {
    graph_file file;
    rounds *reading; /* on rank 0 */
    triplets parsed; /* on rank 0: what has not been dealt out */
    dealer cards;
    bulletin news;
} graph_reader;

static coppice_graph_file_info info_of(const graph_file *file)
{
    coppice_graph_file_info info = {.size = sizeof info,
                                    .format = file->format,
                                    .has_weights = file->has_weights &&
                                                   file->options.weights != COPPICE_IGNORE_WEIGHTS};
    if (file->format <= COPPICE_TSV) {
        const arc_layout *layout = &file->table;
        coppice_file_info account = {.size = sizeof account};
        table_describe(&layout->sheet, &account);
        info.separator = account.separator;
        info.decimal = account.decimal;
        info.header_line = account.header_line;
        info.titles = account.titles;
        memcpy(info.unused, account.unused, sizeof info.unused);
        for (int role = 0; role < ROLES; role++) {
            info.columns[role] = layout->columns[role] + 1;
            snprintf(info.headings[role], sizeof info.headings[role], "%s",
                     table_heading(&layout->sheet, layout->columns[role]).text);
        }
    }
    return info;
}

static coppice_status start_reading(graph_reader *reader, const char *path,
                                    const coppice_graph_file_options *options, size_t piece_bytes)
{
    graph_file *file = &reader->file;
    TRY(read_sized(&file->options, sizeof file->options, options, "the options of a graph file"));
    TRY(open_graph_file(file, path, &reader->parsed));
    reader->news = (bulletin){.has_names = file->syntax != NULL && file->syntax->has_names,
                              .is_pattern = !file->has_weights ||
                                            file->options.weights != COPPICE_KEEP_WEIGHTS,
                              .is_undirected = file->is_undirected};
    reader->parsed.is_pattern = reader->news.is_pattern;
    if (reader->parsed.is_pattern) {
        free(reader->parsed.value);
        reader->parsed.value = NULL;
    }
    if (coppice_context_ranks(file->context) == 1 && file->promised_arcs != INT64_MAX) {
        reader->parsed.promised = file->promised_arcs;
    }
    return file->syntax != NULL ? rounds_open(file, piece_bytes, &reader->reading) : COPPICE_OK;
}

static coppice_status read_round(graph_reader *reader)
{
    bulletin *news = &reader->news;
    news->is_last = true;
    if (reader->reading != NULL) {
        TRY(parse_next_round(reader->reading, &reader->parsed, &news->is_last));
    }
    if (news->is_last) {
        news->info = info_of(&reader->file);
    }
    news->vertices = reader->file.vertices;
    news->arcs = reader->parsed.count;
    return COPPICE_OK;
}

static void warn_of_content(const graph_file *file)
{
    if (file->vertices == 0) {
        log_warning(file->context, "%s has no vertices", file->input.name);
    }
    const char *name = coppice_names_get(file->names, first_misencoded_name(file->names));
    if (name != NULL) {
        log_warning(file->context,
                    "%s: the name \"%s\" is not UTF-8; names are compared and written as bytes",
                    file->input.name, excerpt_of_all(name).text);
    }
}

/* Gives the list that holds this rank's share. */
static coppice_status read_shares(graph_reader *reader, triplets **share)
{
    coppice_context *context = reader->file.context;
    bool reads = coppice_context_rank(context) == 0;
    bool deals = coppice_context_ranks(context) > 1;
    do {
        TRY(agree(context, reads ? read_round(reader) : COPPICE_OK));
        broadcast(context, 0, &reader->news, sizeof reader->news);
        if (deals) {
            reader->cards.held.is_pattern = reader->news.is_pattern;
            TRY(deal_batch(&reader->cards, &reader->parsed, reader->news.arcs));
            reader->parsed.count = 0;
        }
    } while (!reader->news.is_last);
    if (reads) {
        warn_of_content(&reader->file);
    }
    *share = deals ? &reader->cards.held : &reader->parsed;
    return deals ? collect_shares(&reader->cards) : COPPICE_OK;
}

static coppice_status read_all(graph_reader *reader, const char *path,
                               const coppice_graph_file_options *options, size_t piece_bytes,
                               coppice_sparse **arcs, coppice_graph_file_info *info)
{
    coppice_context *context = reader->file.context;
    reader->file.names = names_create();
    coppice_status status = reader->file.names != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
    if (arcs == NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the place for the arcs is NULL");
    }
    if (status == COPPICE_OK && coppice_context_rank(context) == 0) {
        status = start_reading(reader, path, options, piece_bytes);
    }
    TRY(agree(context, status));
    triplets *share = NULL;
    TRY(read_shares(reader, &share));
    const bulletin *news = &reader->news;
    share->rows = share->columns = news->vertices;
    share->storage = news->is_undirected ? COPPICE_EITHER_TRIANGLE : COPPICE_GENERAL;
    if (info != NULL) {
        status = write_sized(info, &news->info, sizeof news->info, "the info of a graph file");
    }
    return agree(context, triplets_deliver(share, status, arcs));
}

coppice_status read_graph_in_pieces(coppice_context *context, const char *path,
                                    const coppice_graph_file_options *options, size_t piece_bytes,
                                    coppice_sparse **arcs, coppice_names **names,
                                    coppice_graph_file_info *info)
{
    if (arcs != NULL) {
        *arcs = NULL;
    }
    if (names != NULL) {
        *names = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    TRY(enter_call(context));
    graph_reader reader = {.file.context = context,
                           .cards = {.context = context, .held.name = "a share of the arcs"}};
    coppice_status status = read_all(&reader, path, options, piece_bytes, arcs, info);
    rounds_close(reader.reading);
    table_close(&reader.file.table.sheet);
    source_close(&reader.file.input);
    triplets_release(&reader.parsed);
    dealer_release(&reader.cards);
    status = finish_call(context, status);
    if (status == COPPICE_OK && reader.news.has_names && names != NULL) {
        *names = reader.file.names;
    } else {
        coppice_names_free(reader.file.names);
    }
    if (status != COPPICE_OK && arcs != NULL) {
        coppice_sparse_free(*arcs);
        *arcs = NULL;
    }
    return status;
}

coppice_status coppice_read_graph(coppice_context *context, const char *path,
                                  const coppice_graph_file_options *options, coppice_sparse **arcs,
                                  coppice_names **names, coppice_graph_file_info *info)
{
    return read_graph_in_pieces(context, path, options, PIECE_BYTES, arcs, names, info);
}
