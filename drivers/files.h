/* The files of a run: no output may replace an input, or another output. Files are compared by
 * what they are and not by their paths, so a link cannot hide one. Standard output takes at most
 * one file, and the summary then goes to standard error. */
#ifndef DRIVERS_FILES_H
#define DRIVERS_FILES_H

#include "drivers/command.h"

/* Note, before there is a context, that `path` will be read or written. NULL is allowed. */
void claim_input(command *run, const char *path);
coppice_status claim_output(command *run, const char *path);

/* Collective. Fail before any work if an output cannot be written, or would destroy a file of the
 * run. The operands count as inputs. */
coppice_status check_files(command *run);

#endif
