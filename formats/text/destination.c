#include "formats/text/destination.h"

#include <coppice/io.h>

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAME_ATTEMPTS = 1000, MOST_LINKS = 40, MOST_LISTED = 8 };

/* The temporary names in use, for a signal handler. One that it has taken is never free again. */
enum { FREE, TAKEN, LISTED };
static struct listed_name {
    atomic_int state;
    char path[PATH_MAX];
} listed[MOST_LISTED];

coppice_status destination_failure(const destination *place, int error)
{
    return FAIL(COPPICE_WRITE_FAILED, "cannot write %s: %s", place->name, strerror(error));
}

/* The descriptor that a path such as /dev/stdout stands for, or -1. Behind it may be a regular file
 * that the shell has opened, which must be neither replaced nor rewound. */
static int named_descriptor(const char *path)
{
    const char *folder = strncmp(path, "/proc/", 6) == 0 ? "/proc/self/fd/" : "/dev/fd/";
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    if (strncmp(path, folder, strlen(folder)) == 0) {
        char *end = NULL;
        long number = strtol(path + strlen(folder), &end, 10);
        return end > path + strlen(folder) && *end == '\0' && number <= INT_MAX ? (int)number : -1;
    }
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

static bool is_device_or_pipe(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash - path) + 1 : 0;
}

/* Renaming onto a link would replace the link. realpath fails if its file does not exist yet. */
static coppice_status find_target(destination *place, const char *path)
{
    char link[PATH_MAX];
    int kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (snprintf(place->target + kept, (size_t)(PATH_MAX - kept), "%s", path) >=
            PATH_MAX - kept) {
            return destination_failure(place, ENAMETOOLONG);
        }
        ssize_t length = readlink(place->target, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || errno == ENOENT ? COPPICE_OK
                                                      : destination_failure(place, errno);
        }
        link[length] = '\0';
        path = link;
        kept = link[0] == '/' ? 0 : folder_length(place->target);
    }
    return destination_failure(place, ELOOP);
}

static void list_temporary(destination *place)
{
    for (int k = 0; k < MOST_LISTED && place->listing == NULL; k++) {
        if (atomic_compare_exchange_strong(&listed[k].state, &(int){FREE}, TAKEN)) {
            memcpy(listed[k].path, place->temporary, PATH_MAX);
            listed[k].state = LISTED;
            place->listing = &listed[k];
        }
    }
}

void coppice_discard_outputs(void)
{
    for (int k = 0; k < MOST_LISTED; k++) {
        if (atomic_compare_exchange_strong(&listed[k].state, &(int){LISTED}, TAKEN)) {
            unlink(listed[k].path);
        }
    }
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor)
{
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* Link the open file to the temporary name, or make a new one. mkstemp would ignore the umask, and
 * a library may not read that: doing so changes it. */
static bool take_name(destination *place)
{
    if (place->descriptor >= 0) {
        return linkat(AT_FDCWD, path_of(place->descriptor).text, AT_FDCWD, place->temporary,
                      AT_SYMLINK_FOLLOW) == 0;
    }
    place->descriptor = open(place->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return place->descriptor >= 0;
}

static coppice_status name_temporary(destination *place)
{
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MOST_NAME_ATTEMPTS; attempt++) {
        int length = snprintf(place->temporary, PATH_MAX, "%.*s.coppice-%ld-%d.tmp",
                              folder_length(place->target), place->target, (long)getpid(), attempt);
        error = length >= PATH_MAX ? ENAMETOOLONG : take_name(place) ? 0 : errno;
    }
    if (error != 0) {
        place->temporary[0] = '\0';
        return destination_failure(place, error);
    }
    list_temporary(place);
    return COPPICE_OK;
}

/* A file without a name goes with its process, however that ends. */
static coppice_status create_temporary(destination *place)
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(place->target), place->target);
    place->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (place->descriptor >= 0 && access(path_of(place->descriptor).text, F_OK) != 0) {
        close(place->descriptor);
        place->descriptor = -1;
    }
    return place->descriptor >= 0 ? COPPICE_OK : name_temporary(place);
}

static coppice_status open_replacement(destination *place, const char *path)
{
    TRY(find_target(place, path));
    struct stat earlier;
    if (stat(place->target, &earlier) != 0) {
        return create_temporary(place);
    }
    if (S_ISDIR(earlier.st_mode)) {
        return destination_failure(place, EISDIR);
    }
    if (access(place->target, W_OK) != 0) {
        return destination_failure(place, errno);
    }
    TRY(create_temporary(place));
    /* Some file systems have no modes, and that is no reason to fail. */
    (void)fchmod(place->descriptor, earlier.st_mode & ACCESSPERMS);
    return COPPICE_OK;
}

coppice_status destination_open(destination *place, const char *path)
{
    *place = (destination){.name = path, .descriptor = -1};
    if (path == NULL || *path == '\0') {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path to write is empty");
    }
    int inherited = named_descriptor(path);
    if (inherited >= 0) {
        place->name = inherited == STDOUT_FILENO ? "standard output" : path;
        place->descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    } else if (is_device_or_pipe(path)) {
        place->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        return open_replacement(place, path);
    }
    return place->descriptor >= 0 ? COPPICE_OK : destination_failure(place, errno);
}

coppice_status destination_finish(destination *place, coppice_status status)
{
    bool replaces = place->target[0] != '\0';
    /* Network file systems report a full disk only now. */
    if (status == COPPICE_OK && replaces && fsync(place->descriptor) != 0 && errno != EINVAL) {
        status = destination_failure(place, errno);
    }
    if (status == COPPICE_OK && replaces && place->temporary[0] == '\0') {
        status = name_temporary(place);
    }
    if (close(place->descriptor) != 0 && status == COPPICE_OK) {
        status = destination_failure(place, errno);
    }
    if (status == COPPICE_OK && replaces && rename(place->temporary, place->target) != 0) {
        status = destination_failure(place, errno);
    }
    if (status != COPPICE_OK && place->temporary[0] != '\0') {
        unlink(place->temporary);
    }
    if (place->listing != NULL) {
        atomic_compare_exchange_strong(&place->listing->state, &(int){LISTED}, FREE);
    }
    return status;
}

coppice_status coppice_check_writable(const char *path)
{
    destination place = {.name = path};
    /* Opening a named pipe would wait for its reader, and closing it would end the reader. */
    if (path != NULL && named_descriptor(path) < 0 && is_device_or_pipe(path)) {
        return access(path, W_OK) == 0 ? COPPICE_OK : destination_failure(&place, errno);
    }
    TRY(destination_open(&place, path));
    bool lacks_name = place.target[0] != '\0' && place.temporary[0] == '\0';
    coppice_status status = lacks_name ? name_temporary(&place) : COPPICE_OK;
    destination_finish(&place, COPPICE_WRITE_FAILED); /* discards the trial file */
    return status;
}
