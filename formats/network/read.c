/* Telling a MATPOWER case from a branch table. */
#include "formats/network/made.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_matpower_case(const source *input, const char *path)
{
    for (const char *line = source_head(input); *line != '\0'; line = line_after(line)) {
        const char *start = line + strspn(line, " \t");
        if (strncmp(start, "mpc.", 4) == 0 || strncmp(start, "function mpc", 12) == 0) {
            return true;
        }
    }
    return has_extension(path, ".m");
}

static coppice_status read_either(source *input, const char *path,
                                  const coppice_network_read_options *options, made_network *made)
{
    TRY(source_open(input, path));
    if (!is_matpower_case(input, path)) {
        return read_branch_table(input, options, made);
    }
    if (options->base_kv != 0 || options->slack != NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s is a MATPOWER case, with its own voltages and slacks; --kv and --slack are "
                    "for branch tables",
                    input->name);
    }
    const coppice_file_info none = {0};
    TRY(options->info != NULL ? write_sized(options->info, &none, sizeof none, "coppice_file_info")
                              : COPPICE_OK);
    return read_matpower_case(input, made);
}

coppice_status coppice_read_network(const char *path, const coppice_network_read_options *options,
                                    coppice_network **network)
{
    if (path == NULL || network == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path or the place for the network is NULL");
    }
    *network = NULL;
    coppice_network_read_options settings;
    TRY(read_sized(&settings, sizeof settings, options, "coppice_network_read_options"));
    if (!(settings.base_kv >= 0 && isfinite(settings.base_kv))) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the base voltage must be positive");
    }
    made_network *made = allocate(1, sizeof *made);
    if (made == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    source input;
    coppice_status status = read_either(&input, path, &settings, made);
    source_close(&input);
    if (status == COPPICE_OK) {
        *network = &made->network;
    } else {
        coppice_network_free(&made->network);
    }
    return status;
}

void coppice_network_free(coppice_network *network)
{
    if (network != NULL) {
        arena_release(&((made_network *)network)->memory);
        free(network);
    }
}
