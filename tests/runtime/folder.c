#include "tests/runtime/folder.h"

#include "tests/runtime/environment.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char made[32];

const char *test_folder(void)
{
    if (*made == '\0') {
        snprintf(made, sizeof made, "/tmp/coppice-test-XXXXXX");
        assert_non_null(mkdtemp(made));
    }
    return made;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int remove_folder(void **state)
{
    (void)nftw(made, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    *made = '\0';
    return reset_variables(state);
}

void write_file_in(const char *folder, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    EXPECT(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}
