/* The options that every table takes, and the account of how a file was read.
 *
 * A run reads at most two tables: its operand, and the file of an option such as --rhs. An option
 * describes the one that it follows, or else the operand. If the operand proves to be no table, its
 * options pass to a second file that has none, so the operand is read first. */
#ifndef DRIVERS_TABLE_INPUT_H
#define DRIVERS_TABLE_INPUT_H

#include "drivers/command.h"

extern const option_spec table_options[];

/* Once the command line is parsed. */
coppice_status check_table_options(report *errors);

const coppice_table_options *options_for(input_file file);

/* The name of the first of them that was given for the file, or NULL. */
const char *table_option_given(input_file file);

/* On rank 0, with the outcome of reading a file. Report how it was read, and refuse options that
 * reached no table. An operand that is no file needs this too, with an `info` of zeros. */
coppice_status finish_reading(command *run, input_file file, coppice_status status,
                              const coppice_file_info *info);

/* That report alone: a line of the summary that starts with `lead`, and a member of `files`. */
void report_reading(command *run, input_file file, const char *lead, const coppice_file_info *info);

#endif
