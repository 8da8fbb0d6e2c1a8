/* The options of sfplot, and their parsers. Strings are borrowed; errors are usage errors. */
#pragma once

#include "app/plot/script.h"

typedef enum : int32_t { LOG_AUTO, LOG_NONE, LOG_X, LOG_Y, LOG_XY } LogAxes;

typedef struct {
    const char *column; /* y may list several */
    const char *label, *range, *scale;
} AxisOptions;

typedef struct {
    AxisOptions x, y, z;
    const char *by, *title;
    StringList where, overlays;
    int32_t log; /* a LogAxes */
    bool lines, points, may_be_empty;
} PlotOptions;

/* Multiplies the values on an axis by `column` raised to `power`. */
typedef struct {
    StringView column; /* empty for none */
    double power;
} Scale;

/* Validates the `options` that do not depend on a table. */
[[nodiscard]] bool plot_options_validate(const PlotOptions *options, Error *error);

/* For each parser, a null `text` selects the default. */
[[nodiscard]] bool parse_range(const char *text, Interval *range, Error *error);
[[nodiscard]] bool parse_scale(const char *text, Scale *scale, Error *error);

/* The caller sets the output format of `canvas`, and its default size for text output. */
[[nodiscard]] bool parse_canvas_size(const char *text, Canvas *canvas, Error *error);
