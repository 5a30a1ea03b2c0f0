#include "formats/source.h"

#include "runtime/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 256 << 10 };

void source_message(const source *input, const char *format, ...)
{
    char cause[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    set_message("%s, line %" PRId64 ": %s", input->name, input->line_number, cause);
}

const char *line_after(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end == '\n' ? end + 1 : end;
}

bool starts_with_word(const char *text, const char *word)
{
    for (; *word != '\0'; text++, word++) {
        bool capital = *text >= 'A' && *text <= 'Z';
        if ((capital ? *text - 'A' + 'a' : *text) != *word) {
            return false;
        }
    }
    return true;
}

/* Turn CRLF and CR into LF, in place, and return the new length. */
static size_t unify_line_ends(source *input, char *block, size_t length)
{
    if (!input->after_return && memchr(block, '\r', length) == NULL) {
        return length;
    }
    size_t kept = 0;
    bool after_return = input->after_return;
    for (size_t i = 0; i < length; i++) {
        char c = block[i];
        if (c == '\r') {
            block[kept++] = '\n';
        } else if (c != '\n' || !after_return) {
            block[kept++] = c;
        }
        after_return = c == '\r';
    }
    input->after_return = after_return;
    return kept;
}

/* Reading runs ahead of the lines that were handed out: number the one where the text stops. */
static void number_last_line(source *input)
{
    input->line_number++;
    for (const char *c = input->buffer + input->start; *c != '\0'; c++) {
        input->line_number += *c == '\n';
    }
}

static coppice_status check_block(source *input, bool has_zero_byte, int system_error)
{
    int code = Z_OK;
    gzerror(input->file, &code);
    if (code == Z_ERRNO) {
        return FAIL(COPPICE_READ_FAILED, "cannot read %s: %s", input->name, strerror(system_error));
    }
    if (code == Z_MEM_ERROR) {
        return FAIL(COPPICE_OUT_OF_MEMORY, "out of host memory while reading %s", input->name);
    }
    if (code == Z_OK && !has_zero_byte) {
        return COPPICE_OK;
    }
    number_last_line(input);
    if (code == Z_BUF_ERROR) {
        return MALFORMED(input, "the gzip stream is truncated");
    }
    if (code != Z_OK) {
        return MALFORMED(input, "the gzip stream is corrupt");
    }
    return MALFORMED(input, "a NUL byte, so this is not plain text; save UTF-16 as UTF-8, and "
                            "unpack any archive (.tar.gz, .zip) or compression other than gzip");
}

static coppice_status make_room_for_block(source *input)
{
    size_t pending = input->end - input->start;
    if (pending > LONGEST_LINE) {
        input->line_number++;
        return FAIL_AT(input, COPPICE_LIMIT_EXCEEDED, "the line is longer than the limit of %d MiB",
                       LONGEST_LINE >> 20);
    }
    if (input->start > 0) {
        memmove(input->buffer, input->buffer + input->start, pending);
        input->start = 0;
        input->end = pending;
    }
    if (pending + BLOCK_BYTES >= input->capacity) {
        size_t capacity = 2 * (pending + BLOCK_BYTES);
        char *buffer = reallocate(input->buffer, (int64_t)capacity, 1);
        if (buffer == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        input->buffer = buffer;
        input->capacity = capacity;
    }
    return COPPICE_OK;
}

static coppice_status read_block(source *input)
{
    TRY(make_room_for_block(input));
    char *block = input->buffer + input->end;
    int count = gzread(input->file, block, BLOCK_BYTES);
    int system_error = errno;
    size_t length = unify_line_ends(input, block, count > 0 ? (size_t)count : 0);
    input->exhausted = count < BLOCK_BYTES;
    input->end += length;
    block[length] = '\0';
    return check_block(input, strlen(block) < length, system_error);
}

coppice_status source_open(source *input, const char *path)
{
    *input = (source){.name = path};
    if (path == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path to read is NULL");
    }
    bool standard = strcmp(path, "-") == 0;
    input->name = standard ? "standard input" : path;
    int file =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return FAIL(COPPICE_READ_FAILED, "cannot read %s: %s", input->name, strerror(errno));
    }
    input->file = gzdopen(file, "rb");
    if (input->file == NULL) {
        close(file);
        return FAIL(COPPICE_OUT_OF_MEMORY, "out of host memory while opening %s", input->name);
    }
    gzbuffer(input->file, BLOCK_BYTES / 4);
    TRY(read_block(input));

    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(input->buffer, byte_order_mark, strlen(byte_order_mark)) == 0) {
        input->start = strlen(byte_order_mark);
    }
    if (input->start == input->end) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s is empty", input->name);
    }
    return COPPICE_OK;
}

void source_close(source *input)
{
    if (input->file != NULL) {
        gzclose(input->file);
    }
    free(input->buffer);
    *input = (source){0};
}

const char *source_head(const source *input)
{
    return input->buffer + input->start;
}

coppice_status source_next_line(source *input)
{
    size_t length = 0;
    for (;;) {
        char *line = input->buffer + input->start;
        length = (size_t)(strchrnul(line + length, '\n') - line);
        if (line[length] == '\n' || input->exhausted) {
            break;
        }
        TRY(read_block(input));
    }
    input->length = length;
    if (input->start == input->end) {
        input->line = NULL;
        return COPPICE_OK;
    }
    input->line = input->buffer + input->start;
    input->line_number++;
    input->unterminated = input->line[length] != '\n';
    input->line[length] = '\0';
    input->start += input->unterminated ? length : length + 1;
    return COPPICE_OK;
}

/* A spreadsheet writes #N/A, #DIV/0! or #NAME? in place of a number. Those are not comments. */
static bool is_comment(const char *text)
{
    if (*text != '#') {
        return *text == '%';
    }
    size_t letters = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    char mark = text[1 + letters];
    return !starts_with_word(text, "#n/a") && (letters == 0 || (mark != '!' && mark != '?'));
}

static coppice_status next_record(source *input, bool keep_blank)
{
    for (size_t skipped = 0; skipped <= LONGEST_LINE; skipped += input->length + 1) {
        TRY(source_next_line(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
        const char *text = skip_separators(input->line);
        if (*text == '\0' ? keep_blank : !is_comment(text)) {
            return COPPICE_OK;
        }
    }
    return FAIL_AT(input, COPPICE_LIMIT_EXCEEDED,
                   "comments and blank lines run on past the limit of %d MiB", LONGEST_LINE >> 20);
}

coppice_status source_next_record(source *input)
{
    return next_record(input, false);
}

coppice_status source_next_record_or_blank(source *input)
{
    return next_record(input, true);
}
