#include "drivers/files.h"

#include "drivers/operands.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a path leads to, however it is spelt: a regular file, or a name in a folder. */
typedef struct identity {
    bool is_known;
    struct stat node;
    char name[NAME_MAX + 1]; /* empty if the file exists */
} identity;

static void append(path_list *list, const char *path)
{
    if (path != NULL && list->count < MOST_PATHS) {
        list->paths[list->count++] = path;
    }
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strcmp(path, "/dev/fd/1") == 0;
}

void claim_input(command *run, const char *path)
{
    append(&run->inputs, path);
}

coppice_status claim_output(command *run, const char *path)
{
    append(&run->outputs, path);
    if (path == NULL || !is_standard_output(path)) {
        return COPPICE_OK;
    }
    if (run->json || run->summary_to_stderr) {
        return USAGE_ERROR(&run->report, "standard output cannot take both %s; name a file for one",
                           run->json ? "--json and a file" : "files");
    }
    run->summary_to_stderr = true;
    return COPPICE_OK;
}

/* "-" stands for `stream`. */
static identity identity_of(const char *path, int stream)
{
    identity found = {.name = ""};
    if ((strcmp(path, "-") == 0 ? fstat(stream, &found.node) : stat(path, &found.node)) == 0) {
        found.is_known = S_ISREG(found.node.st_mode);
        return found;
    }
    const char *slash = strrchr(path, '/');
    int folder = slash != NULL ? (int)(slash - path) + 1 : 0;
    /* A link to a file that is yet to be made. A loop of links fails with ELOOP instead. */
    char link[PATH_MAX] = {0};
    char place[2 * PATH_MAX];
    if (errno == ENOENT && readlink(path, link, sizeof link - 1) > 0) {
        snprintf(place, sizeof place, "%.*s%s", *link == '/' ? 0 : folder, path, link);
        return identity_of(place, stream);
    }
    snprintf(found.name, sizeof found.name, "%s", path + folder);
    snprintf(place, sizeof place, "%.*s.", folder, path);
    found.is_known = stat(place, &found.node) == 0;
    return found;
}

static bool is_same(identity a, identity b)
{
    return a.is_known && b.is_known && a.node.st_dev == b.node.st_dev &&
           a.node.st_ino == b.node.st_ino && strcmp(a.name, b.name) == 0;
}

static coppice_status spare_input(command *run, const char *input, const char *output)
{
    identity read = identity_of(input, STDIN_FILENO);
    return *read.name == '\0' && is_same(read, identity_of(output, STDOUT_FILENO))
               ? USAGE_ERROR(&run->report, "%s is both an input and an output; name another file",
                             strcmp(output, "-") == 0 ? input_name(input) : output)
               : COPPICE_OK;
}

static coppice_status check_output(command *run, int k)
{
    const char *path = run->outputs.paths[k];
    for (int before = 0; before < k; before++) {
        if (is_same(identity_of(path, STDOUT_FILENO),
                    identity_of(run->outputs.paths[before], STDOUT_FILENO))) {
            return USAGE_ERROR(&run->report, "%s is named for two outputs", path);
        }
    }
    if (run->operand_count == 1 && !coppice_is_matrix_spec(run->operands[0]) &&
        !coppice_is_chain_spec(run->operands[0])) {
        TRY(spare_input(run, run->operands[0], path));
    }
    for (int input = 0; input < run->inputs.count; input++) {
        TRY(spare_input(run, run->inputs.paths[input], path));
    }
    return coppice_check_writable(path);
}

/* Other ranks may see other file systems. */
coppice_status check_files(command *run)
{
    for (int k = 0; k < run->outputs.count; k++) {
        TRY(ON_RANK_ZERO(run, check_output(run, k)));
    }
    return COPPICE_OK;
}
