/* The lines of a text file, plain or gzipped, for every reader. */
#ifndef FORMATS_SOURCE_H
#define FORMATS_SOURCE_H

#include "runtime/status.h"

#include <stdbool.h>
#include <stdint.h>

/* The most bytes in one line, and in one run of comments and blank lines. */
enum { LONGEST_LINE = 64 << 20 };

typedef struct source {
    const char *name;    /* for messages */
    char *line;          /* without its line end; NULL at the end of the file */
    size_t length;       /* of `line` */
    int64_t line_number; /* of `line`, from 1; at the end, of the last line */
    bool unterminated;   /* `line` is the last, and has no line end */

    struct gzFile_s *file;
    char *buffer; /* the text that is not yet handed out lies in [start, end) */
    size_t capacity, start, end;
    bool exhausted;
    bool after_return; /* the last byte read was a CR, so a following LF ends no line */
} source;

/* "-" is standard input. An empty file is an error. Close the source even if this fails. */
coppice_status source_open(source *input, const char *path);
void source_close(source *input);

/* The start of the text, to tell formats apart before the first line is taken. */
const char *source_head(const source *input);

/* Advance `line`, which the caller may change in place. LF, CRLF and CR each end a line. */
coppice_status source_next_line(source *input);

/* The same, but pass over comments (% or #), and over blank lines too unless they are kept. */
coppice_status source_next_record(source *input);
coppice_status source_next_record_or_blank(source *input);

/* Set the message, after the file's name and the current line number. */
void source_message(const source *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define FAIL_AT(input, status, ...) (source_message(input, __VA_ARGS__), (status))
#define MALFORMED(input, ...) FAIL_AT(input, COPPICE_MALFORMED_INPUT, __VA_ARGS__)

/* What may stand between the numbers of a line whose fields are known. */
static inline bool is_separator(char c)
{
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"';
}

static inline const char *skip_separators(const char *text)
{
    while (is_separator(*text)) {
        text++;
    }
    return text;
}

/* The start of the next line of a text that has several, or its end. */
const char *line_after(const char *text);

/* Whether `text` starts with `word`, which is in lower case, in any case and any locale. */
bool starts_with_word(const char *text, const char *word);

#endif
