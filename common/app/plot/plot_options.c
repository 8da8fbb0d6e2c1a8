#include "app/plot/plot_options.h"

#include "lib/base/number_parse.h"
#include "lib/formats/timestamp.h"

static bool parse_bound(StringView text, double *value)
{
    Time date;
    *value = NAN;
    if (text.size == 0 || parse_real(text, value))
        return text.size == 0 || isfinite(*value);
    if (!parse_date(text, nullptr, &date))
        return false;
    *value = (double)date.ticks / (double)get_ticks_per_unit(date.clock.decimals);
    return true;
}

/* A time of day contains colons too, so each colon is tried as the separator. */
bool parse_range(const char *text, Interval *range, Error *error)
{
    *range = (Interval){NAN, NAN};
    for (const char *colon = text; colon && (colon = strchr(colon, ':')); colon++)
        if (parse_bound((StringView){text, (size_t)(colon - text)}, &range->low) &&
            parse_bound(view_from_string(colon + 1), &range->high) && !(range->low >= range->high))
            return true;
    return !text || fail_usage(error,
                               "invalid range '%s'; use LOW:HIGH with numbers or dates and LOW < "
                               "HIGH (either bound may be omitted)",
                               text);
}

bool parse_scale(const char *text, Scale *scale, Error *error)
{
    StringView divisor = view_from_string(text ? text : "");
    *scale = (Scale){view_trim(view_take_token(&divisor, '^')), 1};
    const StringView dividend = view_take_token(&divisor, '/');
    double denominator = 1;
    const bool is_parsed = (dividend.size == 0 || parse_real(dividend, &scale->power)) &&
                           (divisor.size == 0 || parse_real(divisor, &denominator));
    scale->power /= denominator;
    return !text || (is_parsed && scale->column.size > 0 && isfinite(scale->power)) ||
           fail_usage(error, "invalid scale '%s'; use COLUMN^POWER, as in time^-0.5 or time^-1/2",
                      text);
}

bool plot_options_validate(const PlotOptions *options, Error *error)
{
    const bool has_scale = options->x.scale || options->y.scale;
    const bool has_overlay = options->overlays.count > 0;
    if (options->z.column &&
        (!options->x.column || !options->y.column || strchr(options->y.column, ',')))
        return fail_usage(error, "-z %s requires one -x column and one -y column",
                          options->z.column);
    if (options->z.column && (options->by || options->lines || has_scale || has_overlay))
        return fail_usage(
            error, "-z cannot be combined with --by, --lines, --overlay, --xscale or --yscale");
    if (!options->z.column && (options->z.range || options->z.label))
        return fail_usage(error, "--zrange and --zlabel require -z");
    if (has_scale && has_overlay)
        return fail_usage(error, "--overlay cannot be combined with --xscale or --yscale");
    if (options->lines && options->points)
        return fail_usage(error, "--lines cannot be combined with --points");
    const AxisOptions *axes[] = {&options->x, &options->y, &options->z};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        TRY(parse_range(axes[i]->range, &(Interval){}, error));
        TRY(parse_scale(axes[i]->scale, &(Scale){}, error));
    }
    return true;
}

bool parse_canvas_size(const char *text, Canvas *canvas, Error *error)
{
    constexpr double centimetre = CANVAS_UNITS_PER_INCH / 2.54;
    static const struct {
        const char *name;
        double length;
    } units[] = {{"cm", centimetre},
                 {"mm", CANVAS_UNITS_PER_INCH / 25.4},
                 {"in", CANVAS_UNITS_PER_INCH},
                 {"", 1}};
    const bool is_text = canvas->format == IMAGE_TEXT;
    canvas->pixel_scale = 2;
    canvas->font_scale = canvas->format == IMAGE_PDF ? 0.8 : 1;
    if (!text && !is_text) {
        canvas->width = canvas->format == IMAGE_PDF ? 15 * centimetre : 720;
        canvas->height = canvas->width * 2 / 3;
    }
    if (!text)
        return true;
    size_t unit = 0;
    while (!view_ends_with_nocase(view_from_string(text), units[unit].name))
        unit++;
    const bool is_physical = *units[unit].name;
    StringView height = {text, strlen(text) - strlen(units[unit].name)};
    if (!parse_real(view_take_token(&height, 'x'), &canvas->width) ||
        !parse_real(height, &canvas->height) || (is_text && is_physical))
        return fail_usage(error,
                          "invalid --size '%s'; use WIDTHxHEIGHT in pixels or characters, or with "
                          "a unit as in 8.6x6cm",
                          text);
    /* A large PNG has the default layout at a higher resolution. A physical size uses 300 dpi. */
    canvas->pixel_scale = canvas->format != IMAGE_PNG ? 1
                          : is_physical ? 300 / CANVAS_UNITS_PER_INCH
                                        : fmax(1, fmin(canvas->width / 720, canvas->height / 480));
    canvas->width *= is_physical ? units[unit].length : 1 / canvas->pixel_scale;
    canvas->height *= is_physical ? units[unit].length : 1 / canvas->pixel_scale;
    if (!is_text)
        canvas->font_scale =
            fmin(canvas->font_scale, fmax(0.66, fmin(canvas->width / 600, canvas->height / 400)));
    const double min_size = is_text ? 12 : 140;
    const double max_size = is_text ? 1000 : 10000 / canvas->pixel_scale;
    return (canvas->width >= 1.5 * min_size && canvas->height >= min_size &&
            canvas->width <= max_size && canvas->height <= max_size) ||
           fail_usage(error,
                      "--size %s is too small or too large; use 210x140 to 10000x10000 pixels, or "
                      "18x12 to 1000x1000 characters",
                      text);
}
