/* Output files that appear whole or not at all, for every writer. That cannot hold for a pipe or
 * a device, which is written as it goes. A path that ends in .gz is compressed.
 *
 * While a writer runs, its thread has the C locale and holds SIGPIPE back. So numbers have a
 * decimal point in any host program, and a closed pipe is a status. */
#ifndef FORMATS_TEXT_OUTPUT_H
#define FORMATS_TEXT_OUTPUT_H

#include "runtime/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct output output;

/* Puts the whole content. It need not watch for failed writes, but may stop early at one. */
typedef coppice_status content_writer(output *file, const void *content);

/* See coppice/io.h for what `path` may be. */
coppice_status write_output(const char *path, content_writer *writer, const void *content);

/* So that output_failed speaks for all that was put. */
void output_flush(output *file);

bool output_failed(const output *file);
void output_bytes(output *file, const char *bytes, size_t length);
void output_text(output *file, const char *text);

/* A number, and the character that follows it. A value reads back as the same double. */
void output_integer(output *file, int64_t number, char after);
void output_value(output *file, double value, char after);

/* Slower, but a value that was typed as 0.1 comes out so, and not as 0.10000000000000001. */
void output_brief_value(output *file, double value, char after);

#endif
