#include "formats/text/output.h"

#include "formats/text/decimal.h"
#include "formats/text/destination.h"
#include "formats/text/source.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_BYTES = 64 << 10, LONGEST_NUMBER = 32 };

struct output {
    gzFile stream;
    int error; /* the errno of the first failed write */
};

static void note_error(output *file, int zlib_code)
{
    if (file->error == 0 && zlib_code != Z_OK) {
        file->error = zlib_code == Z_MEM_ERROR ? ENOMEM : errno;
        file->error = file->error != 0 ? file->error : EIO;
    }
}

bool output_failed(const output *file)
{
    return file->error != 0;
}

void output_bytes(output *file, const char *bytes, size_t length)
{
    if (file->error == 0 && gzfwrite(bytes, 1, length, file->stream) < length) {
        int code = Z_ERRNO;
        gzerror(file->stream, &code);
        note_error(file, code);
    }
}

void output_flush(output *file)
{
    if (file->error == 0) {
        note_error(file, gzflush(file->stream, Z_SYNC_FLUSH));
    }
}

void output_text(output *file, const char *text)
{
    output_bytes(file, text, strlen(text));
}

void output_integer(output *file, int64_t number, char after)
{
    char text[LONGEST_NUMBER];
    char *start = text + sizeof text;
    *--start = after;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) {
        *--start = '-';
    }
    output_bytes(file, start, (size_t)(text + sizeof text - start));
}

/* Whole values are common and printf is slow; zero goes to printf for its sign. */
static bool is_plain_integer(double value)
{
    return value != 0 && fabs(value) < 1e15 && value == (double)(int64_t)value;
}

void output_value(output *file, double value, char after)
{
    if (is_plain_integer(value)) {
        output_integer(file, (int64_t)value, after);
        return;
    }
    char text[LONGEST_NUMBER];
    int length = snprintf(text, sizeof text, "%.17g%c", value, after);
    output_bytes(file, text, (size_t)length);
}

void output_brief_value(output *file, double value, char after)
{
    if (!is_plain_integer(value)) {
        char text[LONGEST_NUMBER];
        int length = snprintf(text, sizeof text, "%.15g%c", value, after);
        double read_back = 0;
        if (scan_number(text, text + length, &read_back) != NULL && read_back == value) {
            output_bytes(file, text, (size_t)length);
            return;
        }
    }
    output_value(file, value, after);
}

static coppice_status write_stream(const destination *place, content_writer *writer,
                                   const void *content)
{
    size_t length = strlen(place->name);
    bool gzipped = length >= 3 && starts_with_word(place->name + length - 3, ".gz");
    /* zlib closes its descriptor, and the destination still needs one. */
    int descriptor = fcntl(place->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) {
        return destination_failure(place, errno);
    }
    output file = {.stream = gzdopen(descriptor, gzipped ? "wb1" : "wbT")};
    if (file.stream == NULL) {
        close(descriptor);
        return destination_failure(place, ENOMEM);
    }
    gzbuffer(file.stream, BUFFER_BYTES);
    coppice_status status = writer(&file, content);
    note_error(&file, gzclose(file.stream));
    return file.error != 0 ? destination_failure(place, file.error) : status;
}

/* A closed pipe must not end the host: hold SIGPIPE back in this thread, and drop one that our
 * write raised. */
static coppice_status write_without_sigpipe(const destination *place, content_writer *writer,
                                            const void *content)
{
    sigset_t pipe_signal;
    sigset_t host_mask;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &host_mask);
    coppice_status status = write_stream(place, writer, content);
    if (status != COPPICE_OK && !sigismember(&host_mask, SIGPIPE)) {
        sigtimedwait(&pipe_signal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
    return status;
}

coppice_status write_output(const char *path, content_writer *writer, const void *content)
{
    destination place;
    TRY(destination_open(&place, path));
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return destination_finish(&place, destination_failure(&place, errno));
    }
    locale_t host_locale = uselocale(plain);
    coppice_status status = write_without_sigpipe(&place, writer, content);
    uselocale(host_locale);
    freelocale(plain);
    return destination_finish(&place, status);
}
