/* Well-known formats that would be misread as a table, or refused for a puzzling cause. Each is
 * named, with the way to get it in. */
#ifndef FORMATS_TEXT_SIGNATURES_H
#define FORMATS_TEXT_SIGNATURES_H

#include "runtime/status.h"

#include <stdbool.h>

/* Each looks at the start of a file. */
bool is_petsc_binary(const char *bytes, size_t length);
coppice_status refuse_foreign_bytes(const char *name, const char *bytes, size_t length);
coppice_status refuse_foreign_text(const char *name, const char *text);

#endif
