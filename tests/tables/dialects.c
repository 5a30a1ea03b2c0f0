/* How people, spreadsheets, pandas and R write a table. */
#include "tests/tables/drawn.h"

#include <ctype.h>

typedef enum quoting { WHERE_NEEDED, TEXT, ALL } quoting;

typedef struct writer {
    drawn_table *table;
    FILE *file;
    char separator, decimal;
    const char *thousands, *line_end;
    quoting quotes;
    int lines, title_lines;
    unsigned with_decimals, with_whole_thousands; /* a bit for each column */
    int alignment;                                /* the width of a cell, negative on the left */
    bool has_space, has_trailing_separator;
    bool has_short_header; /* so that only numbers can name the columns */
    bool shows_decimal, shows_doubtful_mark, shows_thousands;
} writer;

static void put_cell(writer *out, int place, const char *text, bool is_number)
{
    bool is_quoted = out->quotes == ALL || (out->quotes == TEXT && !is_number) ||
                     strpbrk(text, (char[]){out->separator, '"', '\0'}) != NULL ||
                     (*text == '\0' && out->separator == ' ');
    char cell[4 * CELL_BYTES];
    char *end = stpcpy(cell, is_quoted ? "\"" : "");
    for (; *text != '\0'; text++) {
        end = stpcpy(end, *text == '"' ? "\"\"" : (char[]){*text, '\0'});
    }
    stpcpy(end, is_quoted ? "\"" : "");
    if (place > 0) {
        fprintf(out->file, out->has_space ? "%c " : "%c", out->separator);
    }
    fprintf(out->file, "%*s", out->alignment, cell);
}

static void put_number(writer *out, int place, const char *text, bool is_read)
{
    char local[2 * CELL_BYTES];
    char *end = local;
    int whole = (int)strspn(text, "-0123456789");
    for (int k = 0; text[k] != '\0'; k++) {
        *end++ = (char)(text[k] == '.' ? out->decimal : text[k]);
        if (*out->thousands != '\0' && text[k] != '-' && k + 1 < whole && (whole - k) % 3 == 1) {
            end = stpcpy(end, out->thousands);
            out->shows_thousands |= is_read;
        }
    }
    *end = '\0';
    if (is_read && text[whole] == '.') {
        bool is_doubtful = whole - (*text == '-') <= 3 && strlen(text + whole) == 4;
        *(is_doubtful ? &out->shows_doubtful_mark : &out->shows_decimal) = true;
    }
    /* Among decimals, a whole 2,250 may be a slip for 2.250. */
    out->with_decimals |= (unsigned)(text[whole] == '.') << place;
    out->with_whole_thousands |= (unsigned)(text[whole] == '\0' && strcmp(local, text) != 0)
                                 << place;
    put_cell(out, place, local, true);
}

/* A spreadsheet pads a short row with empty cells. */
static void end_row(writer *out, int padding)
{
    for (int k = 0; k < padding + out->has_trailing_separator && out->separator != ' '; k++) {
        fputc(out->separator, out->file);
    }
    fputs(out->line_end, out->file);
    out->lines++;
}

static void put_idle_rows(writer *out, int odds)
{
    drawn_table *table = out->table;
    if (one_in(table, odds)) {
        end_row(out, one_in(table, 2) ? table->width - 1 : 0);
    }
    if (one_in(table, 2 * odds)) {
        fprintf(out->file, "%s%s", ONE_OF(table, "# checked", "# see page 3, table 2; or ask"),
                out->line_end);
        out->lines++;
    }
}

static void put_titles(writer *out)
{
    drawn_table *table = out->table;
    bool is_padded = one_in(table, 2);
    for (int k = 0; k < 2 && one_in(table, 4); k++) {
        const char *title = ONE_OF(table, "Results", "North district", "Survey 2024", "Model no. 7",
                                   "Table 3: data of the north", "Exported 2026-06-01 12:00",
                                   "Site B, second run", "2024 survey of the north");
        int cells = 1;
        for (const char *c = title; *c != '\0'; c++) {
            cells += *c == (out->separator == '\t' ? ' ' : out->separator) && !is_padded;
        }
        if (is_padded) {
            put_cell(out, 0, title, false);
        } else {
            fputs(title, out->file);
        }
        end_row(out, is_padded ? table->width - 1 : 0);
        /* Such as an edge from "Survey" to "2024". With --columns, a row may be longer. */
        bool is_edge = table->kind == EDGES && table->headings != KNOWN && cells >= table->roles &&
                       (table->roles == 2 || isdigit(title[strlen(title) - 1]));
        table->has_twin |= is_edge && cells <= table->width;

        table->is_ordinary &=
            table->headings == KNOWN && (table->kind != EDGES || cells != table->width);
        out->title_lines = out->lines;
        put_idle_rows(out, 3);
    }
}

static void put_header(writer *out)
{
    drawn_table *table = out->table;
    /* R's write.table has no cell over the labels, and aligned text shows none. */
    int first = *table->columns[0].heading == '\0' && (out->separator == ' ' || one_in(table, 5));
    out->has_short_header = first == 1;
    table->is_ordinary &= first == 0 || (table->kind == VECTORS && out->quotes == TEXT);
    int capitals = (int[]){0, 0, 1, CELL_BYTES}[draw_below(&table->random, 4)];
    for (int c = first; c < table->width; c++) {
        char *heading = table->columns[c].heading;
        for (int k = 0; k < capitals; k++) {
            heading[k] = (char)toupper((unsigned char)heading[k]);
        }
        put_cell(out, c - first, heading, table->headings == NUMBERED);
    }
    end_row(out, 0);
    if (table->headings != NUMBERED && one_in(table, 10) && table->kind != CHAIN &&
        (table->kind != EDGES || table->roles > 2)) {
        const char *format = ONE_OF(table, "%s", "[%s]", "(%s)");
        for (int c = first; c < table->width; c++) {
            char unit[CELL_BYTES];
            const char *given = table->columns[c].unit;
            SET_CELL(unit, *given != '\0' ? format : out->separator == ' ' ? "-%s" : "%s", given);
            put_cell(out, c - first, unit, false);
        }
        end_row(out, 0);
        table->is_ordinary &= table->headings == KNOWN;
    }
    /* Such as an edge from "left" to "right", or from 0 to 1; or a list of three dimensions. */
    bool starts_with_names = table->has_names && table->telling_row == 0;
    table->has_twin |=
        table->kind == EDGES && (starts_with_names ? table->headings == UNKNOWN &&
                                                         table->roles == 2 && out->separator == ' '
                                                   : table->headings == NUMBERED);
    /* Unknown words that do not span the edges are a title above them. */
    table->has_twin |= table->kind == EDGES && first == 1 && table->headings == UNKNOWN;
    table->has_twin |=
        table->kind == CHAIN && table->headings == UNKNOWN && table->rows == 1 && table->width > 2;
}

static void state_options(const writer *out)
{
    drawn_table *table = out->table;
    bool by_headings = table->headings <= UNKNOWN && one_in(table, 2) && !out->has_short_header;
    char *end = table->choice;
    for (int role = 0; role < table->roles; role++) {
        for (int c = 0; c < table->width; c++) {
            char number[CELL_BYTES];
            SET_CELL(number, "%d", c + 1);
            if (table->columns[c].role == role) {
                end = stpcpy(stpcpy(end, role > 0 ? "," : ""),
                             by_headings ? table->columns[c].heading : number);
            }
        }
    }
    table->stated = (coppice_table_options){sizeof table->stated,
                                            table->choice,
                                            table->headings == UNHEADED ? COPPICE_WITHOUT_HEADER
                                                                        : COPPICE_WITH_HEADER,
                                            out->separator,
                                            out->decimal,
                                            out->title_lines};
}

/* 1.234 has a decimal point, or between semicolons 1,234 a comma, unless another number says no. */
static void weigh_marks(const writer *out)
{
    drawn_table *table = out->table;
    char usual = out->separator == ';' && table->width > 1 ? ',' : '.';
    table->is_ordinary &= out->separator != ';' || table->width > 1 ||
                          !(out->shows_doubtful_mark || out->shows_thousands);
    bool shows_mark = out->shows_decimal || out->shows_doubtful_mark;
    bool has_doubt = out->shows_thousands || (out->shows_doubtful_mark && out->decimal != usual);
    bool may_be_two = table->width == 1 && out->quotes != ALL && out->separator != ',' &&
                      (out->shows_thousands || (shows_mark && out->decimal == ','));
    table->has_twin |= out->shows_thousands && *out->thousands == usual && !shows_mark;
    table->has_twin |= table->kind == CHAIN && may_be_two && *out->thousands == ' ';
    /* Only the first rows settle that a mark is for thousands, and not against the separator. */
    table->is_ordinary &=
        !out->shows_thousands || (*out->thousands != usual && table->telling_row == 0 &&
                                  !(out->with_decimals & out->with_whole_thousands));
    table->is_ordinary &=
        (out->shows_decimal || !has_doubt) && !(may_be_two && table->kind != SCENARIOS);
}

static writer draw_dialect(drawn_table *table)
{
    writer out = {table, .separator = *ONE_OF(table, ",", ",", ",", ";", ";", "\t", " ", " ", "|")};
    out.decimal = one_in(table, out.separator == ';' ? 2 : 6) ? ',' : '.';
    out.thousands = !one_in(table, 6)                           ? ""
                    : out.decimal == '.'                        ? ","
                    : out.separator == ' ' || !one_in(table, 3) ? "."
                                                                : ONE_OF(table, " ", "\u00a0");
    out.line_end = ONE_OF(table, "\n", "\n", "\n", "\r\n", "\r\n", "\r");
    out.quotes = one_in(table, 4) ? (one_in(table, 2) ? TEXT : ALL) : WHERE_NEEDED;
    out.alignment = one_in(table, out.separator == ' ' ? 2 : 20) ? (one_in(table, 2) ? 9 : -9) : 0;
    out.has_space = out.separator != '\t' && one_in(table, 10);
    out.has_trailing_separator = one_in(table, 10);
    return out;
}

void write_in_some_dialect(drawn_table *table)
{
    size_t length = 0;
    writer out = draw_dialect(table);
    out.file = open_memstream(&table->text, &length);
    fputs(one_in(table, 10) ? "\ufeff" : "", out.file);
    if (strchr(",;|", out.separator) != NULL && one_in(table, 15)) {
        fprintf(out.file, "sep=%c%s", out.separator, out.line_end);
        out.lines++;
    }
    put_idle_rows(&out, 20);
    put_titles(&out);
    if (table->headings != UNHEADED) {
        put_header(&out);
    }
    for (int r = 0; r < table->rows; r++) {
        put_idle_rows(&out, 8 * table->rows);
        for (int c = 0; c < table->width; c++) {
            const column *each = &table->columns[c];
            const char *text = each->cells[r];
            /* Bars are the last resort, so "Ely, UK|Bonn" is an edge from Ely. */
            table->has_twin |= out.separator == '|' && table->headings != KNOWN &&
                               strchr(text, ',') != NULL && out.quotes == WHERE_NEEDED;
            if (each->holds_numbers) {
                put_number(&out, c, text, each->role != SPARE);
            } else if (*text != '\0' || out.separator != ' ' || c + 1 < table->width ||
                       out.has_short_header) {
                put_cell(&out, c, text,
                         each->role != SPARE && text[strspn(text, "0123456789")] == '\0');
            } else {
                table->is_ragged = true;
                table->is_ordinary = false;
            }
        }
        out.line_end = r + 1 == table->rows && one_in(table, 8) ? "" : out.line_end;
        end_row(&out, 0);
    }
    fclose(out.file);
    state_options(&out);
    weigh_marks(&out);
}
