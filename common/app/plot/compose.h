/*
 * Builds a Figure from a Table and its overlay files, in time linear in their size for each series.
 * Fails if an option names an unsuitable column, or no point can be plotted.
 */
#pragma once

#include "app/plot/plot_options.h"
#include "app/table/groups.h"

/* `options` must be valid. `figure` must be zeroed, and must be freed even after an error. */
[[nodiscard]] bool figure_compose(Figure *figure, const Table *table, const PlotOptions *options,
                                  Error *error);
