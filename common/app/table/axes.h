/* Selects the axes of a plot or regression of a Table. Default axes cost one table_find_keys. */
#pragma once

#include "app/table/groups.h"

/* Finds two numeric columns by name, or fails. A null name selects the table's default axis. */
[[nodiscard]] bool axes_choose(const Table *table, const char *x_name, const char *y_name,
                               size_t *x, size_t *y, Error *error);

/*
 * The position along `column` at which the value of `measure` in `row` belongs. That is the cell
 * itself, unless it is the start of a bin: then it is the geometric mean of the bin's first and
 * last integer. A cumulative measure such as `ccdf` is exact at the start of its bin, and stays
 * there.
 */
double axes_get_coordinate(const Table *table, size_t row, size_t column, size_t measure);
