/* This room is what all readers and writers of text share: lines here, numbers in decimal.h and
 * fields.h, and files that are written in output.h. It knows no
 * format.
 *
 * This header gives the lines of a file, plain or gzipped, in UTF-8 or UTF-16. UTF-16 comes as
 * UTF-8 and every line end as LF; the encoding is not checked otherwise. The file is read once
 * and never sought, so it may be a pipe. Formats are therefore told apart by its head: the text
 * that is read but not yet handed out, which ends in a NUL. `line` and the head lie in one
 * buffer, which any call that reads on may move. */
#ifndef FORMATS_TEXT_SOURCE_H
#define FORMATS_TEXT_SOURCE_H

#include "runtime/status.h"

#include <stdbool.h>
#include <stdint.h>

/* The most bytes in one line, and in one run of text that adds nothing, such as comments. */
enum { LONGEST_LINE = 64 << 20 };

/* What a reader does at the sign of complex values. */
typedef enum complex_policy { REFUSE_COMPLEX, NAME_COMPLEX_READERS, TAKE_COMPLEX } complex_policy;

typedef struct source {
    const char *name;          /* for messages */
    char *line;                /* without its line end; NULL at the end of the file */
    size_t length;             /* of `line` */
    int64_t line_number;       /* of `line`, from 1; at the end, of the last line */
    bool is_delimited;         /* it is said to be CSV, so blanks hardly part its cells */
    bool unterminated;         /* `line` is the last, and has no line end */
    complex_policy on_complex; /* set once it is open */

    struct gzFile_s *file;
    char *buffer; /* the text that is not yet handed out lies in [start, end) */
    size_t capacity, start, end;
    int64_t dropped;               /* bytes of text before the buffer */
    struct utf16_decoder *decoder; /* NULL for UTF-8 */
    bool may_be_binary;
    bool is_binary;    /* PETSc's: the head is the file's own bytes, and there are no lines */
    bool exhausted;    /* no more text will come */
    bool after_return; /* the last byte read was a CR, so a following LF ends no line */
} source;

/* "-" is standard input. The formats of signatures.h are refused, and so is an empty or a binary
 * file unless it is allowed. Close the source even if this fails. */
enum { MAY_BE_EMPTY = 1, MAY_BE_BINARY = 2 };
coppice_status source_open(source *input, const char *path);
coppice_status source_open_allowing(source *input, const char *path, unsigned allowed);
void source_close(source *input);

/* The start of the text, to tell formats apart before the first line is taken. */
const char *source_head(const source *input);

static inline size_t source_head_length(const source *input)
{
    return input->end - input->start;
}

/* Read on until the head has that many bytes, or is all that is left. */
coppice_status source_extend_head(source *input, size_t length);

/* The same for a binary source. */
coppice_status source_extend_bytes(source *input, size_t length);

/* Read on, for a record that does not end in the head. One that is too long is refused. */
coppice_status source_double_head(source *input);

/* The same for one that does not end in the first `length` bytes: only set the next to try. */
coppice_status source_double_length(source *input, size_t *length);

/* Read on until the head has some lines to judge the file by, though comments or long lines may
 * fill the first block. */
coppice_status source_reach_rows(source *input);

/* Pass over the first bytes of the head. */
void source_skip(source *input, size_t length);

/* So many bytes may be loaded past the end of a copy. */
enum { COPY_SLACK = 8 };

/* Make `copy` a source of the head's first bytes, whose lines have their numbers in the file. It
 * starts as zeros or as an earlier copy; close it in the end. */
coppice_status source_copy_head(const source *input, size_t length, source *copy);

/* Go back to the start of a copy, whose lines were taken but not changed. */
void source_rewind_copy(source *copy, int64_t lines_before);

/* Advance `line`, which the caller may change in place. LF, CRLF and CR each end a line. */
coppice_status source_next_line(source *input);

/* As source_next_line, but pass over comments (% or #), and over blank lines too unless they are
 * kept. */
coppice_status source_next_record(source *input);
coppice_status source_next_record_or_blank(source *input);

/* The bytes of text that were handed out or passed over. */
static inline int64_t source_offset(const source *input)
{
    return input->dropped + (int64_t)input->start;
}

/* Memory bounds what a reader keeps, and this what it passes over: a pipe or a gzip stream may have
 * no end. */
coppice_status limit_idle_text(const source *input, int64_t bytes);

/* Set the message, after the file's name and the current line number unless `input` is NULL. */
void source_message(const source *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define FAIL_AT(input, status, ...) (source_message(input, __VA_ARGS__), (status))
#define MALFORMED(input, ...) FAIL_AT(input, COPPICE_MALFORMED_INPUT, __VA_ARGS__)

/* What may stand between the numbers of a line whose fields are known. */
static inline bool is_separator(char c)
{
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"';
}

/* Unlike tolower, it does not follow the host's locale. */
static inline char ascii_lower(int c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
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

/* A spreadsheet writes #N/A, #DIV/0! or #NAME? in place of a value. Those are not comments. */
bool is_spreadsheet_error(const char *text);

/* Whether the file's name has this ending, in lower case, perhaps with ".gz" after it. */
bool has_extension(const char *path, const char *extension);

/* The length of the whole lines among the first `length` bytes. */
size_t whole_lines(const char *text, size_t length);

int64_t count_line_ends(const char *text, size_t length);

#endif
