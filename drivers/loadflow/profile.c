/* The voltage profile as SVG: each branch is a line from its feeding bus, one step further out. */
#include "drivers/loadflow/study.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 900, HEIGHT = 520, LEFT = 76, RIGHT = 850, TOP = 78, BOTTOM = 460 };

/* Beyond these the picture has no marks for buses, and then only the range at each distance. */
enum { MOST_MARKED = 300, MOST_DRAWN = 20000, MOST_COLUMNS = 800, MOST_LABELS = 24 };

#define INK "#222"
#define LOW_LINE "#1f5fa8"
#define HIGH_LINE "#d98218"
#define BAND "#d5e3f3"
#define ALARM "#c0262d"

typedef struct picture {
    const study *job;
    const coppice_extremes *seen;
    FILE *svg;
    bool has_band;
    int64_t worst; /* bus */
    double bottom; /* in pu */
    double top;
    double deepest;
} picture;

static double x_of(const picture *plot, double level)
{
    return LEFT + (RIGHT - LEFT) * level / plot->deepest;
}

static double y_of(const picture *plot, double pu)
{
    return BOTTOM - (BOTTOM - TOP) * (pu - plot->bottom) / (plot->top - plot->bottom);
}

/* As valid UTF-8, without markup or what XML forbids. */
static void put_plainly(FILE *svg, const char *text)
{
    json_t *valid = json_text(text);
    const char *c = valid != NULL ? json_string_value(valid) : "";
    for (; *c != '\0'; c++) {
        bool is_forbidden =
            strncmp(c, "\xef\xbf\xbe", 3) == 0 || strncmp(c, "\xef\xbf\xbf", 3) == 0;
        if (strchr("<>&", *c) != NULL) {
            fprintf(svg, "&#%d;", *c);
        } else {
            fputc((unsigned char)*c < ' ' || is_forbidden ? '?' : *c, svg);
        }
        c += is_forbidden ? 2 : 0;
    }
    json_decref(valid);
}

static void put_name(const picture *plot, int64_t bus)
{
    put_plainly(plot->svg, bus_name(plot->job, bus, &(bus_number){{0}}));
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* A limit is taken in unless that would flatten the profile. */
static double choose_scale(picture *plot)
{
    double low = plot->job->worst.lowest.lowest_pu;
    double high = plot->job->worst.highest.highest_pu;
    double reach = fmax(0.6 * (high - low), 0.002);
    double limits[2] = {lowest_allowed(plot->job, plot->worst),
                        highest_allowed(plot->job, plot->worst)};
    low = fmin(low, limits[0] > low - reach ? limits[0] : low);
    high = fmax(high, limits[1] < high + reach ? limits[1] : high);
    double margin = fmax(0.09 * (high - low), 0.0005);
    plot->bottom = low - margin;
    plot->top = high + margin;
    plot->deepest = fmax(1, (double)plot->job->info.levels - 1);
    return round_step((plot->top - plot->bottom) / 10);
}

static void draw_axes(const picture *plot, double step)
{
    FILE *svg = plot->svg;
    int decimals = (int)fmax(2, ceil(-log10(step) - 1e-9));
    for (int64_t tick = (int64_t)ceil(plot->bottom / step); (double)tick * step <= plot->top;
         tick++) {
        double y = y_of(plot, (double)tick * step);
        fprintf(svg,
                "<path d='M%d %.1fH%d' stroke='#e4e4e4'/><text x='%d' y='%.1f' "
                "text-anchor='end'>%.*f</text>\n",
                LEFT, y, RIGHT, LEFT - 8, y + 4, decimals, (double)tick * step);
    }
    int64_t stride = (int64_t)fmax(1, round_step(plot->deepest / 18));
    for (int64_t level = 0; (double)level <= plot->deepest; level += stride) {
        double x = x_of(plot, (double)level);
        fprintf(svg,
                "<path d='M%.1f %dv5' stroke='" INK
                "'/><text x='%.1f' y='%d' text-anchor='middle'>%" PRId64 "</text>\n",
                x, BOTTOM, x, BOTTOM + 20, level);
    }
    fprintf(
        svg,
        "<path d='M%d %dV%dH%d' fill='none' stroke='" INK "'/>\n"
        "<text x='%d' y='%d' text-anchor='middle'>Branches from the slack</text>\n"
        "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>Voltage (pu)</text>\n",
        LEFT, TOP, BOTTOM, RIGHT, (LEFT + RIGHT) / 2, BOTTOM + 44, (TOP + BOTTOM) / 2);
}

static void draw_limit(const picture *plot, double pu, int label_offset)
{
    if (pu > plot->bottom && pu < plot->top) {
        fprintf(plot->svg,
                "<path d='M%d %.1fH%d' stroke='" ALARM
                "' stroke-dasharray='6 4'/><text x='%d' y='%.1f' fill='" ALARM
                "'>limit %g</text>\n",
                LEFT, y_of(plot, pu), RIGHT, LEFT + 8, y_of(plot, pu) + label_offset, pu);
    }
}

static void draw_band(const picture *plot)
{
    const study *job = plot->job;
    fputs("<path fill='" BAND "' stroke='" BAND "' d='", plot->svg);
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        int32_t parent = job->parents[bus];
        if (parent >= 0) {
            fprintf(plot->svg, "M%.1f %.1fV%.1fL%.1f %.1fV%.1fZ\n", x_of(plot, job->levels[parent]),
                    y_of(plot, plot->seen[parent].lowest), y_of(plot, plot->seen[parent].highest),
                    x_of(plot, job->levels[bus]), y_of(plot, plot->seen[bus].highest),
                    y_of(plot, plot->seen[bus].lowest));
        }
    }
    fputs("'/>\n", plot->svg);
}

static double height_of(const picture *plot, int64_t bus, bool is_highest)
{
    return y_of(plot, is_highest ? plot->seen[bus].highest : plot->seen[bus].lowest);
}

static void draw_tree(const picture *plot, bool is_highest)
{
    const study *job = plot->job;
    const char *colour = is_highest ? HIGH_LINE : LOW_LINE;
    bool has_marks = job->network.buses <= MOST_MARKED;
    fprintf(plot->svg, "<path fill='none' stroke='%s' stroke-width='%g' d='", colour,
            has_marks ? 1.5 : 0.7);
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        int32_t parent = job->parents[bus];
        if (parent >= 0) {
            fprintf(plot->svg, "M%.1f %.1fL%.1f %.1f\n", x_of(plot, job->levels[parent]),
                    height_of(plot, parent, is_highest), x_of(plot, job->levels[bus]),
                    height_of(plot, bus, is_highest));
        }
    }
    fputs("'/>\n", plot->svg);
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        double pu = is_highest ? plot->seen[bus].highest : plot->seen[bus].lowest;
        bool is_outside = plot->seen[bus].outside > 0 &&
                          (pu < lowest_allowed(job, bus) || pu > highest_allowed(job, bus));
        if (job->levels[bus] >= 0 && (has_marks || is_outside)) {
            fprintf(plot->svg, "<circle cx='%.1f' cy='%.1f' r='%g' fill='%s'><title>bus ",
                    x_of(plot, job->levels[bus]), y_of(plot, pu), has_marks ? 3 : 1.5,
                    is_outside ? ALARM : colour);
            put_name(plot, bus);
            fprintf(plot->svg, ": %.4f pu</title></circle>\n", pu);
        }
    }
}

/* Of a large network: from the lowest to the highest voltage at each distance. */
static void draw_range(const picture *plot)
{
    const study *job = plot->job;
    int64_t columns = job->info.levels < MOST_COLUMNS ? job->info.levels : MOST_COLUMNS;
    coppice_extremes range[MOST_COLUMNS];
    for (int c = 0; c < MOST_COLUMNS; c++) {
        range[c] = (coppice_extremes){NAN, NAN, 0};
    }
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        if (job->levels[bus] >= 0) {
            coppice_extremes *at = &range[job->levels[bus] * columns / job->info.levels];
            *at = (coppice_extremes){fmin(at->lowest, plot->seen[bus].lowest),
                                     fmax(at->highest, plot->seen[bus].highest), 0};
        }
    }
    fputs("<polygon fill='" BAND "' stroke='" LOW_LINE "' points='", plot->svg);
    for (int64_t k = 0; k < 2 * columns; k++) {
        int64_t c = k < columns ? k : 2 * columns - 1 - k;
        fprintf(plot->svg, "%.1f,%.1f\n",
                x_of(plot, plot->deepest * (double)c / fmax(1, (double)columns - 1)),
                y_of(plot, k < columns ? range[c].lowest : range[c].highest));
    }
    fputs("'/>\n", plot->svg);
}

/* Name the ends of the laterals, where a name has room. */
static void label_ends(const picture *plot)
{
    const study *job = plot->job;
    bool feeds[MOST_MARKED] = {false};
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        if (job->parents[bus] >= 0) {
            feeds[job->parents[bus]] = true;
        }
    }
    int64_t named[MOST_LABELS] = {plot->worst};
    for (int64_t bus = 0, count = 1; bus < job->network.buses && count < MOST_LABELS; bus++) {
        double x = x_of(plot, job->levels[bus]);
        double y = height_of(plot, bus, false);
        bool has_room = job->levels[bus] >= 0 && !feeds[bus];
        for (int64_t k = 0; k < count && has_room; k++) {
            has_room = fabs(x_of(plot, job->levels[named[k]]) - x) > 36 ||
                       fabs(height_of(plot, named[k], false) - y) > 13;
        }
        if (has_room) {
            named[count++] = bus;
            fprintf(plot->svg, "<text x='%.1f' y='%.1f' font-size='11'>", x + 6, y + 4);
            put_name(plot, bus);
            fputs("</text>\n", plot->svg);
        }
    }
}

static void mark_extreme(const picture *plot, int64_t bus, bool is_highest)
{
    double x = x_of(plot, plot->job->levels[bus]);
    double y = height_of(plot, bus, is_highest);
    bool is_right = 2 * x > LEFT + RIGHT;
    fprintf(plot->svg,
            "<circle cx='%.1f' cy='%.1f' r='6' fill='none' stroke='" INK
            "'/><text x='%.1f' y='%.1f' text-anchor='%s' font-weight='bold'>%.4f pu at bus ",
            x, y, x + (is_right ? 30 : 4), y + (is_highest ? -11 : 19), is_right ? "end" : "start",
            is_highest ? plot->seen[bus].highest : plot->seen[bus].lowest);
    put_name(plot, bus);
    fputs("</text>\n", plot->svg);
}

static void draw_captions(const picture *plot)
{
    const study *job = plot->job;
    FILE *svg = plot->svg;
    const char *path = input_name(job->run->operands[0]);
    fprintf(svg, "<text x='%d' y='30' font-size='18' font-weight='bold'>Voltage profile of ", LEFT);
    put_plainly(svg, strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path);
    fprintf(svg, "</text>\n<text x='%d' y='54'>%" PRId64 " buses", LEFT, job->info.buses);
    if (job->info.unsupplied > 0) {
        fprintf(svg, ", %" PRId64 " unsupplied", job->info.unsupplied);
    }
    if (job->network.buses > MOST_DRAWN) {
        fputs("; the band spans all voltages at each distance", svg);
    } else if (plot->has_band) {
        fprintf(svg,
                "; each one's <tspan fill='" LOW_LINE
                "' font-weight='bold'>lowest</tspan> and <tspan fill='" HIGH_LINE
                "' font-weight='bold'>highest</tspan> voltage in %" PRId64 " scenarios",
                job->worst.converged);
    }
    bool has_alarm = false;
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        has_alarm |= plot->seen[bus].outside > 0;
    }
    fputs(has_alarm && job->network.buses <= MOST_DRAWN
              ? "; <tspan fill='" ALARM
                "' font-weight='bold'>red</tspan> buses are outside their limits</text>\n"
              : "</text>\n",
          svg);
    mark_extreme(plot, plot->worst, false);
    int64_t peak = job->worst.highest.highest_bus;
    if (plot->seen[peak].outside > 0 && plot->seen[peak].highest > highest_allowed(job, peak)) {
        mark_extreme(plot, peak, true);
    }
}

static void draw(picture *plot)
{
    const study *job = plot->job;
    fprintf(plot->svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='" INK "'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    draw_axes(plot, choose_scale(plot));
    if (job->network.buses > MOST_DRAWN) {
        draw_range(plot);
    } else {
        if (plot->has_band) {
            draw_band(plot);
            draw_tree(plot, true);
        }
        draw_tree(plot, false);
    }
    draw_limit(plot, lowest_allowed(job, plot->worst), 15);
    draw_limit(plot, highest_allowed(job, plot->worst), -6);
    if (job->network.buses <= MOST_MARKED) {
        label_ends(plot);
    }
    draw_captions(plot);
    fputs("</svg>\n", plot->svg);
}

coppice_status write_profile(study *job, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    picture plot = {job, job->results.bus_extremes, open_memstream(&text, &size),
                    job->worst.converged > 1, .worst = job->worst.lowest.lowest_bus};
    bool is_whole = plot.svg != NULL;
    if (is_whole) {
        draw(&plot);
        is_whole = ferror(plot.svg) == 0;
        is_whole &= fclose(plot.svg) == 0;
    }
    coppice_status status =
        is_whole ? coppice_write_text(path, text) : MEMORY_ERROR(&job->run->report);
    free(text);
    return status;
}
