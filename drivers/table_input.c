#include "drivers/table_input.h"

#include "drivers/operands.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static struct {
    const char *columns[INPUT_FILES], *separator[INPUT_FILES], *decimal[INPUT_FILES];
    int header[INPUT_FILES];
    int64_t skip[INPUT_FILES];
} given;

static coppice_table_options chosen[INPUT_FILES];

const option_spec table_options[] = {
    {"columns", 0, "A,B,...", "a table's columns to read: headings, or numbers from 1",
     .text = given.columns, .is_per_file = true},
    {"header", 0, "auto|yes|no", "whether its first row holds headings", .choice = given.header,
     .is_per_file = true},
    {"separator", 0, "C", "what parts its columns: one of , ; | : or tab, space or none",
     .text = given.separator, .is_per_file = true},
    {"decimal", 0, "point|comma", "the decimal mark of its numbers", .text = given.decimal,
     .is_per_file = true},
    {"skip", 0, "N", "pass over its first N lines", .count = given.skip, .is_per_file = true},
    {0}};

typedef struct named_mark {
    const char *name;
    char mark;
} named_mark;

static const named_mark separators[] = {
    {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"none", '\n'}, {0}};
static const named_mark decimal_marks[] = {{"point", '.'}, {"comma", ','}, {0}};

/* A mark is given by its name or as itself. 0 for any other text, and for NULL. */
static char mark_of(const char *text, const named_mark *names)
{
    for (; text != NULL && names->name != NULL; names++) {
        if (strcmp(text, names->name) == 0) {
            return names->mark;
        }
    }
    return (char)(text != NULL && text[1] == '\0' ? *text : '\0');
}

coppice_status check_table_options(report *errors)
{
    for (int file = 0; file < INPUT_FILES; file++) {
        coppice_table_options *options = &chosen[file];
        *options = (coppice_table_options){sizeof *options,
                                           given.columns[file],
                                           (coppice_header)given.header[file],
                                           mark_of(given.separator[file], separators),
                                           mark_of(given.decimal[file], decimal_marks),
                                           given.skip[file]};
        if (given.separator[file] != NULL && options->separator == '\0') {
            return USAGE_ERROR(errors,
                               "--separator takes one character, tab, space or none, not \"%s\"",
                               given.separator[file]);
        }
        if (given.decimal[file] != NULL && options->decimal != '.' && options->decimal != ',') {
            return USAGE_ERROR(errors, "--decimal takes point or comma, not \"%s\"",
                               given.decimal[file]);
        }
    }
    return COPPICE_OK;
}

const coppice_table_options *options_for(input_file file)
{
    return &chosen[file];
}

const char *table_option_given(input_file file)
{
    const coppice_table_options *options = &chosen[file];
    return options->columns != NULL                 ? "columns"
           : options->header != COPPICE_FIND_HEADER ? "header"
           : options->separator != '\0'             ? "separator"
           : options->decimal != '\0'               ? "decimal"
           : options->skip > 0                      ? "skip"
                                                    : NULL;
}

static const char *path_of(const command *run, input_file file)
{
    return file == OPERAND_FILE ? run->operands[0] : *run->second_file->text;
}

static void describe_layout(FILE *line, const coppice_file_info *info)
{
    if (info->separator == '\n') {
        fputs(" with one cell a row", line);
    } else if (info->separator == ' ' || info->separator == '\t') {
        fputs(info->separator == ' ' ? " parted by blanks" : " parted by tabs", line);
    } else {
        fprintf(line, " parted by \"%c\"", info->separator);
    }
    fputs(info->decimal == ',' ? ", decimal comma" : "", line);
    if (info->titles > 0) {
        fprintf(line, ", %" PRId64 " title row%s", info->titles, plural(info->titles, "s"));
    }
    if (info->header_line > 0) {
        fprintf(line, ", header on line %" PRId64, info->header_line);
    } else {
        fputs(", no header", line);
    }
}

static json_t *json_mark(char mark)
{
    return mark != '\0' ? json_text((char[]){mark, '\0'}) : json_null();
}

static void add_to_json(command *run, input_file file, const coppice_file_info *info)
{
    report *out = &run->report;
    if (json_object_get(out->results, "files") == NULL) {
        report_json(out, "files", json_object());
    }
    json_t *account = json_pack("{so so sI sI so so}", "separator", json_mark(info->separator),
                                "decimal", json_mark(info->decimal), "header_line",
                                (json_int_t)info->header_line, "titles", (json_int_t)info->titles,
                                "used", json_text(info->used), "unused", json_text(info->unused));
    out->incomplete |=
        json_object_set_new(json_object_get(out->results, "files"),
                            file == OPERAND_FILE ? "input" : run->second_file->name, account) != 0;
}

static bool has_account(const coppice_file_info *info)
{
    return info->separator != '\0' || *info->used != '\0' || *info->unused != '\0';
}

void report_reading(command *run, input_file file, const char *lead, const coppice_file_info *info)
{
    char description[sizeof info->used + sizeof info->unused + 160] = "";
    FILE *line = fmemopen(description, sizeof description - 1, "w");
    if (line != NULL) {
        if (info->separator != '\0') {
            describe_layout(line, info);
        }
        fputs(*info->used != '\0' ? ": " : "", line);
        print_start_of(line, info->used, sizeof info->used);
        fputs(*info->unused != '\0' ? "; passed over: " : "", line);
        print_start_of(line, info->unused, sizeof info->unused);
    }
    run->report.incomplete |= line == NULL || fclose(line) != 0;
    report_line(&run->report, "%s%s", lead, description);
    if (has_account(info)) {
        add_to_json(run, file, info);
    }
}

/* With two files, the place of an option matters. */
static coppice_status explain_failure(command *run, input_file file, coppice_status status)
{
    const char *message = coppice_last_message();
    for (const option_spec *spec = table_options; spec->name != NULL; spec++) {
        char option[32];
        snprintf(option, sizeof option, "--%s", spec->name);
        if (run->second_file != NULL && strstr(message, option) != NULL) {
            return COMMAND_ERROR(&run->report, status,
                                 "%s; options for this file go directly after %s", message,
                                 path_of(run, file));
        }
    }
    return status;
}

static coppice_status pass_options_on(command *run, input_file file)
{
    const char *option = table_option_given(file);
    if (option == NULL) {
        return COPPICE_OK;
    }
    if (file == OPERAND_FILE && run->second_file != NULL &&
        table_option_given(SECOND_FILE) == NULL) {
        chosen[SECOND_FILE] = chosen[OPERAND_FILE];
        return COPPICE_OK;
    }
    return USAGE_ERROR(
        &run->report, "--%s is for a table, and %s is not read as one%s", option,
        input_name(path_of(run, file)),
        run->second_file != NULL ? "; such an option describes the file that it follows" : "");
}

coppice_status finish_reading(command *run, input_file file, coppice_status status,
                              const coppice_file_info *info)
{
    if (status != COPPICE_OK) {
        return explain_failure(run, file, status);
    }
    if (has_account(info)) {
        char lead[PATH_MAX + 16];
        snprintf(lead, sizeof lead, "file      %s", input_name(path_of(run, file)));
        report_reading(run, file, lead, info);
    }
    return info->separator == '\0' ? pass_options_on(run, file) : COPPICE_OK;
}
