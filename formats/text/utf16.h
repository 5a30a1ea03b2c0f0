/* UTF-16, as Excel's "Unicode text" and PowerShell's redirection write it, turned into UTF-8.
 * Blocks may end in the middle of a character, so they must all pass through one decoder in
 * order. */
#ifndef FORMATS_TEXT_UTF16_H
#define FORMATS_TEXT_UTF16_H

#include "runtime/status.h"

#include <stdbool.h>

typedef struct utf16_decoder utf16_decoder;

/* Gives NULL unless the file's first block starts with a byte-order mark of UTF-16. */
coppice_status utf16_open(const char *block, size_t length, size_t longest_block,
                          utf16_decoder **decoder);
void utf16_close(utf16_decoder *decoder);

/* Convert the next block in its place, which has `room` bytes. False if the text is broken; what
 * came before the fault is converted. */
bool utf16_decode(utf16_decoder *decoder, char *block, size_t *length, size_t room, bool is_last);

#endif
