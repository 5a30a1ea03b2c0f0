#include "formats/matrix/npy.h"

#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* A multiple of 64, so that a mapped matrix is aligned. */
enum { HEADER_BYTES = 128, PREFIX_BYTES = 10 };

static int length_before(const char *path, const char *ending)
{
    int length = (int)strnlen(path, PATH_MAX) - (int)strlen(ending);
    return length >= 0 && strcasecmp(path + length, ending) == 0 ? length : -1;
}

int npy_stem_length(const char *path)
{
    int length = length_before(path, ".npy");
    return length >= 0 ? length : length_before(path, ".npy.gz");
}

coppice_status require_room_for_npy(const char *path, int64_t rows, int64_t columns)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    struct stat target;
    struct statvfs disk;
    bool exists = stat(path, &target) == 0;
    if (length_before(path, ".npy") < 0 || (exists && !S_ISREG(target.st_mode)) ||
        statvfs(exists ? path : dirname(folder), &disk) != 0 || disk.f_blocks == 0) {
        return COPPICE_OK; /* nothing is known before it is written */
    }
    double needed = HEADER_BYTES + 8.0 * (double)rows * (double)columns;
    double available = (double)disk.f_bavail * (double)disk.f_frsize;
    return needed <= available
               ? COPPICE_OK
               : FAIL(COPPICE_LIMIT_EXCEEDED,
                      "%s: a matrix of %" PRId64 " x %" PRId64
                      " distances takes %.0f bytes (%.1f GiB), and the disk has %.1f GiB free",
                      path, rows, columns, needed, needed / 0x1p30, available / 0x1p30);
}

void put_npy_header(output *file, int64_t rows, int64_t columns)
{
    static const char prefix[PREFIX_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREFIX_BYTES, 0};
    char header[HEADER_BYTES - PREFIX_BYTES];
    int length =
        snprintf(header, sizeof header,
                 "{'descr': '%cf8', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64 ")}",
                 __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', rows, columns);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[sizeof header - 1] = '\n';
    output_bytes(file, prefix, sizeof prefix);
    output_bytes(file, header, sizeof header);
}

coppice_status put_npy_values(output *file, const double *values, int64_t count)
{
    output_bytes(file, (const char *)values, (size_t)count * sizeof *values);
    /* A full disk must show before the file of names is replaced. */
    output_flush(file);
    return output_failed(file) ? COPPICE_WRITE_FAILED : COPPICE_OK;
}
