/* Lays out the legend of a Figure. A failed allocation is recorded in the affected title Buffer. */
#pragma once

#include "app/plot/figure.h"

/* Shortens long titles, and then numbers each title that would look like an earlier one. */
void legend_disambiguate_titles(Figure *figure);

/* Removes and returns the first line of `title`, as wrapped for a plot of `columns` characters. */
StringView legend_take_line(StringView *title, double columns);

/* Returns the `set key` position of an empty region of the plot, or one outside the plot. */
const char *legend_choose_position(const Figure *figure, double columns, double lines);
