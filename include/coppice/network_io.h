/* Networks and scenarios from files, which are taken as in coppice/io.h. All calls are serial. */
#ifndef COPPICE_NETWORK_IO_H
#define COPPICE_NETWORK_IO_H

#include <coppice/loadflow.h>
#include <coppice/table_io.h>

typedef struct coppice_network_read_options {
    size_t size;
    double base_kv;    /* line to line; a branch table needs it, and a case has its own */
    const char *slack; /* of a branch table; NULL for its first `from` */
    coppice_log_function
        *log; /* gets warnings, of unused columns only without `info`; may be NULL */
    void *log_data;
    /* May be NULL. Its columns are FROM,TO,R_OHM,X_OHM,P_KW,Q_KVAR, and perhaps STATUS,RATING_A. */
    const coppice_table_options *table;
    coppice_file_info *info; /* is filled, unless NULL */
} coppice_network_read_options;

/* A MATPOWER case, of which nothing is executed, or a table of branches. `options` may be NULL. The
 * network's `size` is the library's, so a program that copies the struct sets the copy's own. */
COPPICE_API coppice_status coppice_read_network(const char *path,
                                                const coppice_network_read_options *options,
                                                coppice_network **network);

/* "feeder:N": the tree of the graph of that spec and seed, with drawn loads and impedances. */
COPPICE_API int coppice_is_network_spec(const char *text);
COPPICE_API coppice_status coppice_generate_network(const char *spec, uint64_t seed,
                                                    coppice_network **network);

/* For a network that one of these calls made. NULL is allowed. */
COPPICE_API void coppice_network_free(coppice_network *network);

typedef struct coppice_scenario_file coppice_scenario_file;

/* A table with a row for each scenario, which is read as it is needed; or a meter export with a row
 * for each time and bus, which is read now. `network` is not needed afterwards. */
COPPICE_API coppice_status coppice_scenario_file_open(const char *path,
                                                      const coppice_network *network,
                                                      coppice_scenario_file **file);

/* The same with options, whose columns are those to read; their headings say what they hold.
 * `options` and `info` may be NULL. */
COPPICE_API coppice_status coppice_scenario_file_open_with(const char *path,
                                                           const coppice_network *network,
                                                           const coppice_table_options *options,
                                                           coppice_scenario_file **file,
                                                           coppice_file_info *info);

/* The next scenarios, at most `most` and none at the end, and their labels. Both last until the
 * next call. Some faults of a file show only at its end. */
COPPICE_API coppice_status coppice_scenario_file_next(coppice_scenario_file *file, int64_t most,
                                                      coppice_scenarios *scenarios,
                                                      const char *const **labels);

/* NULL is allowed. */
COPPICE_API void coppice_scenario_file_close(coppice_scenario_file *file);

#endif
