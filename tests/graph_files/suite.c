/* The readers and writers of graph files. Each rank works in a scratch folder. */
#include "tests/graph_files/reading.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder != NULL) {
        closedir(folder);
    }
    rmdir(path);
}

int main(int argc, char **argv)
{
    char folder[4096];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/coppice-XXXXXX", parent != NULL ? parent : "/tmp");
    if (mkdtemp(folder) == NULL || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const test_group *const groups[] = {&dialect_tests, &random_tests, &writing_tests};
    int status = run_groups(argc, argv, groups, COUNT_OF(groups));
    remove_folder(folder);
    return status;
}
