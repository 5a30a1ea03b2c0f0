#include "drivers/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_OPTIONS = 48, OPERAND_CODE = 1, FIRST_LONG_CODE = 256, HELP_COLUMN = 26 };

/* All tables, and the same in the form that getopt_long takes. */
typedef struct option_list {
    int count;
    const option_spec *specs[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 2];
} option_list;

static void add_table(option_list *list, const option_spec *table)
{
    for (const option_spec *spec = table;
         spec != NULL && spec->name != NULL && list->count < MOST_OPTIONS; spec++) {
        int code = spec->letter != '\0' ? spec->letter : FIRST_LONG_CODE + list->count;
        list->specs[list->count] = spec;
        list->long_options[list->count++] = (struct option){
            spec->name, spec->flag != NULL ? no_argument : required_argument, NULL, code};
        if (spec->letter != '\0') {
            char *end = strchr(list->letters, '\0');
            end[0] = spec->letter;
            end[1] = spec->flag != NULL ? '\0' : ':';
        }
    }
}

static const option_spec *find_option(const option_list *list, int code)
{
    for (int i = 0; i < list->count; i++) {
        if (list->long_options[i].val == code) {
            return list->specs[i];
        }
    }
    return NULL;
}

static bool parse_choice(const char *text, const char *choices, int *position)
{
    for (*position = 0; *choices != '\0'; ++*position) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncasecmp(text, choices, length) == 0) {
            return true;
        }
        choices += choices[length] == '|' ? length + 1 : length;
    }
    return false;
}

static bool parse_count(const char *text, int64_t *count)
{
    char *end = NULL;
    *count = strtoll(text, &end, 10);
    return *end == '\0' && *count >= 1 && *count <= INT32_MAX;
}

static bool parse_positive(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return *end == '\0' && *number > 0 && isfinite(*number);
}

static bool parse_seed(const char *text, uint64_t *seed)
{
    char *end = NULL;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static bool parse_bytes(const char *text, int64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    char *unit = NULL;
    double size = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit != '\0' ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix != NULL) {
        size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
        unit += tolower((unsigned char)unit[1]) == 'i' ? 2 : 1;
    }
    if (!(size >= 1 && size < 1e18) || (*unit != '\0' && strcasecmp(unit, "B") != 0)) {
        return false;
    }
    *bytes = (int64_t)size;
    return true;
}

static coppice_status store_option(const option_spec *spec, input_file followed, const char *text,
                                   report *errors)
{
    input_file file = spec->is_per_file ? followed : OPERAND_FILE;
    const char *expected = NULL;
    if (spec->flag != NULL) {
        *spec->flag = true;
    } else if (spec->text != NULL) {
        if (spec->text[file] != NULL) {
            return USAGE_ERROR(errors, "--%s is given twice%s; it takes %s", spec->name,
                               spec->is_per_file ? " for one file" : "", spec->value);
        }
        spec->text[file] = text;
        expected = *text == '\0' ? spec->value : NULL;
    } else if (spec->choice != NULL) {
        expected = parse_choice(text, spec->value, &spec->choice[file]) ? NULL : spec->value;
    } else if (spec->count != NULL) {
        expected =
            parse_count(text, &spec->count[file]) ? NULL : "a whole number from 1 to 2147483647";
    } else if (spec->positive != NULL) {
        expected = parse_positive(text, spec->positive) ? NULL : "a positive number, such as 12.66";
    } else if (spec->seed != NULL) {
        expected = parse_seed(text, spec->seed) ? NULL : "a whole number from 0 to 2^64 - 1";
    } else {
        expected = parse_bytes(text, spec->bytes) ? NULL : "a size such as 512M or 1.5G";
    }
    return expected == NULL
               ? COPPICE_OK
               : USAGE_ERROR(errors, "--%s takes %s, not \"%s\"", spec->name, expected, text);
}

static coppice_status refuse_option(const option_list *list, const char *argument, report *errors)
{
    const option_spec *spec = find_option(list, optopt);
    if (spec != NULL) {
        return USAGE_ERROR(errors, "--%s takes %s", spec->name,
                           spec->flag != NULL ? "no value" : spec->value);
    }
    if (optopt >= '0' && optopt <= '9') {
        return USAGE_ERROR(errors, "an argument cannot be a negative number, and -%c is no option",
                           optopt);
    }
    if (optopt != 0) {
        return USAGE_ERROR(errors, "unknown option -%c; see --help", optopt);
    }
    return USAGE_ERROR(errors, "unknown or ambiguous option %s; see --help", argument);
}

coppice_status parse_options(int argc, char **argv, const option_spec *const tables[OPTION_TABLES],
                             report *errors, int *operand_count)
{
    option_list list = {.letters =
                            "-"}; /* so that operands come in their place among the options */
    for (int t = 0; t < OPTION_TABLES; t++) {
        add_table(&list, tables[t]);
    }
    opterr = 0;
    input_file followed = OPERAND_FILE;
    *operand_count = 0;
    for (int code; (code = getopt_long(argc, argv, list.letters, list.long_options, NULL)) != -1;) {
        const option_spec *spec = find_option(&list, code);
        if (code == OPERAND_CODE) {
            argv[++*operand_count] = optarg;
            followed = OPERAND_FILE;
        } else if (spec != NULL) {
            TRY(store_option(spec, followed, optarg, errors));
            followed = spec->names_second_file ? SECOND_FILE : followed;
        } else {
            return refuse_option(&list, argv[optind - 1], errors);
        }
    }
    while (optind < argc) { /* those after "--" */
        argv[++*operand_count] = argv[optind++];
    }
    return COPPICE_OK;
}

void print_options(const option_spec *table)
{
    for (const option_spec *spec = table; spec != NULL && spec->name != NULL; spec++) {
        int width = spec->letter != '\0' ? printf("  -%c, ", spec->letter) : printf("  ");
        width += printf("--%s %s", spec->name, spec->value != NULL ? spec->value : "");
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
}
