#include "formats/text/source.h"

#include "formats/growth.h"
#include "formats/text/signatures.h"
#include "formats/text/utf16.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* The fuzzers' blocks are small, so that their inputs span several. */
#ifndef BLOCK_BYTES
#define BLOCK_BYTES (256 << 10)
#endif

enum { MOST_DECODED_BYTES = 2 * BLOCK_BYTES, MARK_BYTES = 3 };

void source_message(const source *input, const char *format, ...)
{
    char cause[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (input == NULL) {
        set_message("%s", cause);
        return;
    }
    if (input->is_binary) {
        set_message("%s: %s", input->name, cause);
        return;
    }
    int64_t line = input->line_number > 0 ? input->line_number : 1;
    set_message("%s, line %" PRId64 ": %s", input->name, line, cause);
}

const char *line_after(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end == '\n' ? end + 1 : end;
}

bool starts_with_word(const char *text, const char *word)
{
    for (; *word != '\0'; text++, word++) {
        if (ascii_lower(*text) != *word) {
            return false;
        }
    }
    return true;
}

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    length -= length >= 3 && starts_with_word(path + length - 3, ".gz") ? 3 : 0;
    return length >= strlen(extension) &&
           starts_with_word(path + length - strlen(extension), extension);
}

size_t whole_lines(const char *text, size_t length)
{
    const char *last = memrchr(text, '\n', length);
    return last != NULL ? (size_t)(last - text) + 1 : 0;
}

/* In runs that a byte can count, which compilers vectorise. */
int64_t count_line_ends(const char *text, size_t length)
{
    enum { RUN = 240 };
    int64_t count = 0;
    for (; length >= RUN; text += RUN, length -= RUN) {
        unsigned char in_run = 0;
        for (int i = 0; i < RUN; i++) {
            in_run += text[i] == '\n';
        }
        count += in_run;
    }
    for (size_t i = 0; i < length; i++) {
        count += text[i] == '\n';
    }
    return count;
}

/* Turn CRLF and CR into LF, in place, and return the new length. */
static size_t unify_line_ends(source *input, char *block, size_t length)
{
    if (length == 0) {
        return 0;
    }
    const char *end = block + length;
    const char *rest = input->after_return && *block == '\n' ? block + 1 : block;
    input->after_return = end[-1] == '\r';
    char *kept = block;
    for (const char *mark; (mark = memchr(rest, '\r', (size_t)(end - rest))) != NULL;) {
        memmove(kept, rest, (size_t)(mark - rest));
        kept += mark - rest;
        *kept++ = '\n';
        rest = mark + 1 < end && mark[1] == '\n' ? mark + 2 : mark + 1;
    }
    if (kept != rest) {
        memmove(kept, rest, (size_t)(end - rest));
    }
    return (size_t)(kept - block) + (size_t)(end - rest);
}

/* Files that were joined have one at the start of each. Returns the new end. */
static char *drop_byte_order_marks(char *text, char *end)
{
    static const char mark[] = "\xEF\xBB\xBF";
    char *kept = memchr(text, *mark, (size_t)(end - text));
    if (kept == NULL) {
        return end;
    }
    for (const char *rest = kept; rest < end;) {
        if (end - rest >= MARK_BYTES && memcmp(rest, mark, MARK_BYTES) == 0) {
            rest += MARK_BYTES;
        } else {
            *kept++ = *rest++;
        }
    }
    return kept;
}

/* Reading runs ahead of the lines that were handed out: number the one where the text stops. */
static void number_last_line(source *input)
{
    input->line_number += 1 + count_line_ends(source_head(input), strlen(source_head(input)));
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
    return MALFORMED(input, "a NUL byte, so this is not plain text; export a binary file as text, "
                            "and save UTF-16 without a byte-order mark as UTF-8");
}

static coppice_status refuse_long_line(source *input)
{
    input->line_number++;
    return FAIL_AT(input, COPPICE_LIMIT_EXCEEDED,
                   "the line, or a quote that opens on it, runs on past the limit of %d MiB",
                   LONGEST_LINE >> 20);
}

static coppice_status make_room_for_block(source *input)
{
    size_t pending = input->end - input->start;
    if (pending > LONGEST_LINE) {
        return refuse_long_line(input);
    }
    if (input->start > 0) {
        memmove(input->buffer, input->buffer + input->start, pending);
        input->dropped += (int64_t)input->start;
        input->start = 0;
        input->end = pending;
    }
    if (pending + MOST_DECODED_BYTES >= input->capacity) {
        size_t capacity = 2 * (pending + MOST_DECODED_BYTES);
        TRY(RESIZE(&input->buffer, (int64_t)capacity));
        input->capacity = capacity;
    }
    return COPPICE_OK;
}

static coppice_status read_block(source *input)
{
    bool is_first = input->capacity == 0;
    TRY(make_room_for_block(input));
    char *block = input->buffer + input->end;
    int count = gzread(input->file, block, BLOCK_BYTES);
    int system_error = errno;
    size_t length = count > 0 ? (size_t)count : 0;
    input->is_binary |= is_first && input->may_be_binary && is_petsc_binary(block, length);
    input->exhausted = input->is_binary || count < BLOCK_BYTES;
    if (input->is_binary) {
        input->end += length;
        input->buffer[input->end] = '\0';
        return check_block(input, false, system_error);
    }
    if (is_first) {
        TRY(refuse_foreign_bytes(input->name, block, length));
        TRY(utf16_open(block, length, BLOCK_BYTES, &input->decoder));
    }
    bool decoded = input->decoder == NULL || utf16_decode(input->decoder, block, &length,
                                                          MOST_DECODED_BYTES, input->exhausted);
    length = unify_line_ends(input, block, length);
    /* The block before may have ended inside a mark. */
    size_t pending = source_head_length(input);
    char *fresh = block - (pending < MARK_BYTES ? pending : MARK_BYTES - 1);
    char *end = drop_byte_order_marks(fresh, block + length);
    *end = '\0';
    input->end = (size_t)(end - input->buffer);
    TRY(check_block(input, fresh + strlen(fresh) < end, system_error));
    if (!decoded) {
        number_last_line(input);
        return MALFORMED(input, "the UTF-16 text is broken or truncated");
    }
    return COPPICE_OK;
}

coppice_status source_open_allowing(source *input, const char *path, unsigned allowed)
{
    *input = (source){.name = path,
                      .may_be_binary = (allowed & MAY_BE_BINARY) != 0,
                      .is_delimited = path != NULL && has_extension(path, ".csv")};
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
    if (input->start == input->end && (allowed & MAY_BE_EMPTY) == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s is empty", input->name);
    }
    return refuse_foreign_text(input->name, source_head(input));
}

coppice_status source_open(source *input, const char *path)
{
    return source_open_allowing(input, path, 0);
}

void source_close(source *input)
{
    if (input->file != NULL) {
        gzclose(input->file);
    }
    utf16_close(input->decoder);
    free(input->buffer);
    *input = (source){0};
}

const char *source_head(const source *input)
{
    return input->buffer + input->start;
}

coppice_status source_extend_head(source *input, size_t length)
{
    while (source_head_length(input) < length && !input->exhausted) {
        TRY(read_block(input));
    }
    return COPPICE_OK;
}

coppice_status source_extend_bytes(source *input, size_t length)
{
    while (source_head_length(input) < length && !gzeof(input->file)) {
        TRY(read_block(input));
    }
    return COPPICE_OK;
}

coppice_status source_double_length(source *input, size_t *length)
{
    if (*length > LONGEST_LINE) {
        return refuse_long_line(input);
    }
    *length = 1 + (*length < LONGEST_LINE / 2 ? 2 * *length : LONGEST_LINE);
    return COPPICE_OK;
}

coppice_status source_double_head(source *input)
{
    size_t length = source_head_length(input);
    TRY(source_double_length(input, &length));
    return source_extend_head(input, length);
}

coppice_status source_reach_rows(source *input)
{
    enum { ENOUGH_ROWS = 16 };
    size_t done = 0;
    for (int rows = 0; rows < ENOUGH_ROWS && !input->exhausted;) {
        const char *line = source_head(input) + done;
        const char *end = *line == '\n' ? line : strchr(line, '\n');
        if (end != NULL) {
            char first = *skip_separators(line);
            rows += first != '\n' && first != '#' && first != '%';
            done += (size_t)(end - line) + 1;
        } else if (rows > 0 && done > LONGEST_LINE / 4) {
            break;
        } else {
            TRY(limit_idle_text(input,
                                done > LONGEST_LINE / 2 ? (int64_t)source_head_length(input) : 0));
            TRY(source_double_head(input));
        }
    }
    return COPPICE_OK;
}

void source_skip(source *input, size_t length)
{
    input->line_number += count_line_ends(source_head(input), length);
    input->start += length;
}

coppice_status source_copy_head(const source *input, size_t length, source *copy)
{
    size_t capacity = copy->capacity;
    char *buffer = copy->buffer;
    if (capacity < length + COPY_SLACK) {
        capacity = length + length / 8 + COPY_SLACK;
        TRY(RESIZE(&buffer, (int64_t)capacity));
    }
    memcpy(buffer, source_head(input), length);
    memset(buffer + length, 0, COPY_SLACK);
    *copy = (source){.name = input->name,
                     .line_number = input->line_number,
                     .buffer = buffer,
                     .capacity = capacity,
                     .end = length,
                     .exhausted = true};
    return COPPICE_OK;
}

void source_rewind_copy(source *copy, int64_t lines_before)
{
    for (size_t i = 0; i < copy->start; i++) {
        if (copy->buffer[i] == '\0') {
            copy->buffer[i] = '\n';
        }
    }
    copy->start = 0;
    copy->line_number = lines_before;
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
        /* Its last bytes may have begun a mark that is now dropped. */
        length = length > MARK_BYTES ? length - MARK_BYTES : 0;
    }
    if (length > LONGEST_LINE) {
        return refuse_long_line(input);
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

bool is_spreadsheet_error(const char *text)
{
    if (*text != '#') {
        return false;
    }
    size_t letters = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    char mark = text[1 + letters];
    return starts_with_word(text, "#n/a") || (letters > 0 && (mark == '!' || mark == '?'));
}

static bool is_comment(const char *text)
{
    return *text == '%' || (*text == '#' && !is_spreadsheet_error(text));
}

coppice_status limit_idle_text(const source *input, int64_t bytes)
{
    return bytes <= LONGEST_LINE ? COPPICE_OK
                                 : FAIL_AT(input, COPPICE_LIMIT_EXCEEDED,
                                           "text that adds nothing, such as comments, blank lines "
                                           "or zeros, runs on past the limit of %d MiB",
                                           LONGEST_LINE >> 20);
}

static coppice_status next_record(source *input, bool keep_blank)
{
    for (int64_t since = source_offset(input);;) {
        TRY(source_next_line(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
        const char *text = skip_separators(input->line);
        if (*text == '\0' ? keep_blank : !is_comment(text)) {
            return COPPICE_OK;
        }
        TRY(limit_idle_text(input, source_offset(input) - since));
    }
}

coppice_status source_next_record(source *input)
{
    return next_record(input, false);
}

coppice_status source_next_record_or_blank(source *input)
{
    return next_record(input, true);
}
