/* The records of a table in one form, "a|b|2.5|" on a line each, whoever gives them. */
#include "tests/tables/drawn.h"

#define NUMBER "%.10g|"

void put_true_records(const drawn_table *table, FILE *records)
{
    for (int r = 0; r < table->rows; r++) {
        for (int role = 0; role < table->roles; role++) {
            const column *each = table->columns;
            while (each->role != role) {
                each++;
            }
            if (each->holds_numbers) {
                fprintf(records, NUMBER, strtod(each->cells[r], NULL));
            } else {
                fprintf(records, "%s|", each->cells[r]);
            }
        }
        fputc('\n', records);
    }
}

typedef struct request {
    const drawn_table *table;
    const char *path;
    const coppice_table_options *options;
    FILE *records;
    coppice_file_info *info;
} request;

static coppice_status read_edges(request in)
{
    coppice_graph_file_options options = {sizeof options,
                                          .columns = in.options->columns,
                                          .header = in.options->header,
                                          .separator = in.options->separator,
                                          .decimal = in.options->decimal,
                                          .skip = in.options->skip};
    coppice_graph_file_info info = {.size = sizeof info};
    coppice_sparse *arcs = NULL;
    coppice_names *names = NULL;
    coppice_status status =
        coppice_read_graph(shared_context(), in.path, &options, &arcs, &names, &info);
    for (int64_t k = 0; status == COPPICE_OK && k < arcs->entries; k++) {
        for (int end = 0; end < 2; end++) {
            int32_t vertex = ((const int32_t *)(end ? arcs->column_index : arcs->row_index))[k];
            fprintf(in.records, "%s|", names != NULL ? coppice_names_get(names, vertex) : "?");
        }
        fprintf(in.records, info.has_weights ? NUMBER "\n" : "\n",
                info.has_weights ? arcs->values[k] : 0);
    }
    memcpy(in.info->unused, info.unused, sizeof info.unused);
    coppice_sparse_free(arcs);
    coppice_names_free(names);
    return status;
}

static coppice_status read_vectors(request in)
{
    coppice_dense *dense = NULL;
    coppice_status status =
        coppice_read_dense_with(in.path, in.table->rows, in.options, &dense, in.info);
    for (int64_t r = 0; status == COPPICE_OK && r < dense->rows; r++) {
        for (int64_t c = 0; c < dense->columns; c++) {
            fprintf(in.records, NUMBER, dense->values[c * dense->rows + r]);
        }
        fputc('\n', in.records);
    }
    coppice_dense_free(dense);
    return status;
}

static coppice_status read_matrix(request in)
{
    coppice_sparse *matrix = NULL;
    coppice_status status = coppice_read_matrix_with(in.path, in.options, &matrix, in.info);
    for (int64_t k = 0; status == COPPICE_OK && k < matrix->entries; k++) {
        fprintf(in.records, "%d|%d|" NUMBER "\n", ((const int32_t *)matrix->row_index)[k],
                ((const int32_t *)matrix->column_index)[k], matrix->values[k]);
    }
    coppice_sparse_free(matrix);
    return status;
}

static coppice_status read_chain(request in)
{
    int64_t matrices = 0;
    int64_t *sizes = NULL;
    coppice_status status =
        coppice_read_chain_with(in.path, in.options, &matrices, &sizes, in.info);
    for (int64_t k = 0; status == COPPICE_OK && k + in.table->roles <= matrices + 1; k++) {
        for (int role = 0; role < in.table->roles; role++) {
            fprintf(in.records, NUMBER, (double)sizes[k + role]);
        }
        fputc('\n', in.records);
    }
    free(sizes);
    return status;
}

/* At 1 kV, ohms are per unit. */
static coppice_status read_branches(request in)
{
    coppice_network_read_options options = {sizeof options, 1, .table = in.options,
                                            .info = in.info};
    coppice_network *net = NULL;
    coppice_status status = coppice_read_network(in.path, &options, &net);
    for (int64_t k = 0; status == COPPICE_OK && k < net->branches; k++) {
        int32_t to = net->to[k];
        fprintf(in.records, "%s|%s|" NUMBER NUMBER NUMBER NUMBER "\n", net->name[net->from[k]],
                net->name[to], net->r_pu[k], net->x_pu[k], net->load_kw[to], net->load_kvar[to]);
    }
    coppice_network_free(net);
    return status;
}

static const char *const BUSES[] = {"1", "2", "mill"};

static void put_scenario(request in, const coppice_scenarios *one, const char *label)
{
    for (int64_t k = 0; k < (in.table->kind == METERS ? one->kw.columns : 1); k++) {
        fprintf(in.records, in.table->has_names ? "%s|" : "%.0s", label);
        if (in.table->kind == METERS) {
            fprintf(in.records, "%s|", BUSES[one->kw.buses[k]]);
        }
        const double *parts[] = {one->scale, one->kw.columns > k ? one->kw.values : NULL,
                                 one->kvar.columns > k ? one->kvar.values : NULL};
        for (size_t p = 0; p < COUNT_OF(parts); p++) {
            if (parts[p] != NULL) {
                fprintf(in.records, NUMBER, parts[p][k]);
            }
        }
        fputc('\n', in.records);
    }
}

static coppice_status read_scenarios(request in)
{
    const coppice_network network = {sizeof network, COUNT_OF(BUSES), .name = BUSES};
    coppice_scenario_file *file = NULL;
    coppice_status status =
        coppice_scenario_file_open_with(in.path, &network, in.options, &file, in.info);
    coppice_scenarios one = {sizeof one, .count = 1};
    while (status == COPPICE_OK && one.count > 0) {
        const char *const *labels = NULL;
        status = coppice_scenario_file_next(file, 1, &one, &labels);
        if (status == COPPICE_OK && one.count > 0) {
            put_scenario(in, &one, *labels);
        }
    }
    coppice_scenario_file_close(file);
    return status;
}

coppice_status put_read_records(const drawn_table *table, const coppice_table_options *options,
                                FILE *records, coppice_file_info *info)
{
    static coppice_status (*const readers[])(request) = {
        read_edges,    read_vectors,   read_matrix,   read_chain,
        read_branches, read_scenarios, read_scenarios};
    return readers[table->kind](
        (request){table, file_holding(table->text), options, records, info});
}
